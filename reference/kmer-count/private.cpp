// Adds to baseline: for small k, each thread counts in a private copy of the array, and needs no
// atomics. That is count_small() in common_stages.hpp.
#include "common_stages.hpp"
#include "steps.hpp"

namespace strand {

Counts count_shared(Reads reads, int k, std::size_t most_distinct) {
    return count_in_parts(reads, k, most_distinct, [](Reads part, int k, SharedTable& table) {
        for_each_kmer(part, k, [&](kmer_t kmer, std::size_t) { table.add(kmer, 1); });
    });
}

void count_in_rounds(Stream& stream, int k, MPI_Comm comm) {
    count_runs<PlainMinimizers>(stream, k, comm);
}

}  // namespace strand
