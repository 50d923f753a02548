// Minimizer lists with MPI: the root scatters the reads, every rank works, the root gathers.
#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "api.hpp"

namespace strand {

Parameters broadcast_parameters(Parameters parameters, MPI_Comm comm) {
    // BEGIN TODO 1: Overwrite `parameters` with the root's, on every rank.
    MPI_Bcast(&parameters.k, 1, MPI_UINT32_T, root, comm);
    MPI_Bcast(&parameters.modulus, 1, MPI_UINT32_T, root, comm);
    // END TODO 1
    return parameters;
}

Plan plan_shares(const Reads& reads, std::uint32_t k, int ranks) {
    Plan plan;
    // BEGIN TODO 2: Add an entry for each rank to all four vectors, with about equal k-mers.
    //   count_kmers() turns a read's length into k-mers, and to_count() makes an int for MPI.
    std::uint64_t total = 0;
    for (std::size_t read = 0; read < reads.size(); ++read) {
        total += count_kmers(reads[read].size(), k);
    }
    std::size_t end = 0;
    std::uint64_t covered = 0;
    for (int rank = 0; rank < ranks; ++rank) {
        const std::size_t begin = end;
        while (covered < total * (rank + 1) / ranks) {
            covered += count_kmers(reads[end++].size(), k);
        }
        if (rank == ranks - 1) {
            end = reads.size();  // The last reads may have no k-mers.
        }
        plan.read_counts.push_back(to_count(end - begin));
        plan.read_displacements.push_back(to_count(begin));
        plan.base_counts.push_back(to_count(reads.offsets[end] - reads.offsets[begin]));
        plan.base_displacements.push_back(to_count(reads.offsets[begin]));
    }
    // END TODO 2
    return plan;
}

Reads scatter_reads(const Reads& reads, const Plan& plan, MPI_Comm comm) {
    Reads mine;
    // BEGIN TODO 3: Tell each rank its counts, scatter the bases and the offsets, and rebase.
    //   Only the root has `reads` and `plan`; on the other ranks they are empty.
    //   A base_t is an MPI_UINT8_T, and an offset_t an MPI_UINT64_T.
    int read_count = 0;
    int base_count = 0;
    MPI_Scatter(plan.read_counts.data(), 1, MPI_INT, &read_count, 1, MPI_INT, root, comm);
    MPI_Scatter(plan.base_counts.data(), 1, MPI_INT, &base_count, 1, MPI_INT, root, comm);

    mine.values.resize(base_count);
    MPI_Scatterv(reads.values.data(), plan.base_counts.data(), plan.base_displacements.data(),
                 MPI_UINT8_T, mine.values.data(), base_count, MPI_UINT8_T, root, comm);

    // Only the reads' starts travel. The last end is also the next rank's first start, and a
    // scatter should not read one element twice.
    mine.offsets.resize(read_count);
    MPI_Scatterv(reads.offsets.data(), plan.read_counts.data(), plan.read_displacements.data(),
                 MPI_UINT64_T, mine.offsets.data(), read_count, MPI_UINT64_T, root, comm);
    const offset_t first = mine.offsets.empty() ? 0 : mine.offsets.front();
    for (offset_t& offset : mine.offsets) {
        offset -= first;
    }
    mine.offsets.push_back(base_count);
    // END TODO 3
    return mine;
}

// BEGIN SOLUTION 4
namespace {

/// How many elements each rank has, and where they go in the whole. Empty except on the root.
struct Placement {
    std::vector<int> counts;
    std::vector<int> displacements;
    std::uint64_t total = 0;
};

Placement place(int my_count, MPI_Comm comm) {
    Placement placement;
    placement.counts.resize(rank_in(comm) == root ? size_of(comm) : 0);
    MPI_Gather(&my_count, 1, MPI_INT, placement.counts.data(), 1, MPI_INT, root, comm);
    for (const int count : placement.counts) {
        placement.displacements.push_back(to_count(placement.total));
        placement.total += count;
    }
    return placement;
}

}  // namespace

// END SOLUTION
MinimizerLists gather_lists(const MinimizerLists& mine, MPI_Comm comm) {
    MinimizerLists all;
    // BEGIN TODO 4: Gather the counts, then the values and the offsets, into `all` on the root.
    //   A kmer_t is an MPI_UINT32_T. Each rank's offsets count from its own first value.
    const int value_count = to_count(mine.values.size());
    const Placement values = place(value_count, comm);
    all.values.resize(values.total);
    MPI_Gatherv(mine.values.data(), value_count, MPI_UINT32_T, all.values.data(),
                values.counts.data(), values.displacements.data(), MPI_UINT32_T, root, comm);

    // Only the rows' ends travel: `all` has its leading 0 already.
    const int row_count = to_count(mine.size());
    const Placement rows = place(row_count, comm);
    all.offsets.resize(rows.total + 1);
    offset_t* const ends = all.offsets.data() + 1;
    MPI_Gatherv(mine.offsets.data() + 1, row_count, MPI_UINT64_T, ends, rows.counts.data(),
                rows.displacements.data(), MPI_UINT64_T, root, comm);
    for (std::size_t rank = 0; rank < rows.counts.size(); ++rank) {
        for (int row = 0; row < rows.counts[rank]; ++row) {
            ends[rows.displacements[rank] + row] += values.displacements[rank];
        }
    }
    // END TODO 4
    return all;
}

MinimizerLists find_minimizers(const Reads& reads, Parameters parameters, MPI_Comm comm) {
    // BEGIN TODO 5: Put the four steps together, with this rank's own work in the middle.
    //   generate_universal_minimizer_list() finds one read's list.
    const auto [k, modulus] = broadcast_parameters(parameters, comm);
    const Plan plan = rank_in(comm) == root ? plan_shares(reads, k, size_of(comm)) : Plan();
    const Reads mine = scatter_reads(reads, plan, comm);
    MinimizerLists lists;
    for (std::size_t read = 0; read < mine.size(); ++read) {
        lists.push_back(generate_universal_minimizer_list(k, modulus, mine[read]));
    }
    return gather_lists(lists, comm);
    // END TODO 5
}

}  // namespace strand
