/// \file
/// The five functions that a solution of `kmer-count` defines. README.md is the handout.
///
/// The grader sets the number of OpenMP's threads, and starts and ends MPI. An MPI call that fails
/// ends the case, so none needs a check. Unless it says otherwise, k is 1 to 31.
#pragma once

#include <mpi.h>
#include <omp.h>

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "grader/harness/todo.hpp"
#include "kmers.hpp"

namespace strand {

/// Returns 4^k counts, where entry i is that of the k-mer with the value i. k is 1 to 8.
/// The entries of k-mers that are not canonical stay 0.
std::vector<count_t> count_small(Reads reads, int k);

/// Counts with all threads. At most `most_distinct` different k-mers occur, and that may be 0.
Counts count_shared(Reads reads, int k, std::size_t most_distinct);

/// The handout's estimate. The bars ascend by `count`, and none has 0 `kmers`. There may be none.
Estimate estimate_genome(std::span<const Bar> spectrum);

/// Every rank of `comm` calls this with its own share of the reads, which may be empty. Each k-mer
/// must be returned by exactly one rank, with its count in all shares together.
Counts count_across_ranks(Reads mine, int k, MPI_Comm comm);

/// Where a rank's reads come from, and where its counts go.
class Stream {
public:
    virtual ~Stream() = default;

    /// This rank's next batch, which may be empty. It is valid until the next call.
    /// All ranks get equally many, and then nothing. Like a collective, it may wait for the others.
    virtual std::optional<Reads> next() = 0;

    /// Takes final counts, all at once or in parts. Several threads may call it at a time.
    virtual void deliver(std::span<const KmerCount> counts) = 0;
};

/// As count_across_ranks(), but for more reads than memory holds. Every rank takes batches until
/// there are no more, and each k-mer is delivered once, by one rank.
void count_in_rounds(Stream& stream, int k, MPI_Comm comm);

/// Given: the number of ranks.
inline int size_of(MPI_Comm comm) {
    int size = 0;
    MPI_Comm_size(comm, &size);
    return size;
}

}  // namespace strand
