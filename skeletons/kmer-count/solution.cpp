// Counting k-mers: with OpenMP in an array and in one shared table, then across MPI's ranks.
#include <atomic>
#include <bit>
#include <cmath>

#include "api.hpp"

namespace strand {

std::vector<count_t> count_small(Reads reads, int k) {
    std::vector<count_t> counts(std::size_t{1} << 2 * k);
    // TODO 1: Count in a parallel loop over the parts of `reads`.
    //   part_of() cuts them, and for_each_kmer() walks through one.
    STRAND_TODO(1);
    return counts;
}

Counts count_shared(Reads reads, int k, std::size_t most_distinct) {
    Counts counts;
    // TODO 2: Let all threads count in one table, and leave its k-mers in `counts`.
    STRAND_TODO(2);
    return counts;
}

Estimate estimate_genome(std::span<const Bar> spectrum) {
    Estimate estimate;
    // TODO 3: Find the valley, and add up the bars from there on with a reduction.
    STRAND_TODO(3);
    return estimate;
}

Counts count_across_ranks(Reads mine, int k, MPI_Comm comm) {
    Table table;
    // TODO 4: Send each k-mer to the rank that owns it, and count those that arrive.
    //   A kmer_t is an MPI_UINT64_T.
    STRAND_TODO(4);
    return table.take_counts();
}

void count_in_rounds(Stream& stream, int k, MPI_Comm comm) {
    Table table;
    // TODO 5: For each batch, send runs of k-mers to their owners. Count one round's
    //   runs while those of the next travel. A base_t is an MPI_UINT8_T.
    STRAND_TODO(5);
    stream.deliver(table.take_counts());
}

}  // namespace strand
