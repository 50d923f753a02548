// Adds to private: a streak of equal k-mers, as in a poly-A read, goes to the shared table as one
// addition. That is add_streaks() in steps.hpp.
#include "common_stages.hpp"
#include "steps.hpp"

namespace strand {

Counts count_shared(Reads reads, int k, std::size_t most_distinct) {
    return count_in_parts(reads, k, most_distinct, add_streaks);
}

void count_in_rounds(Stream& stream, int k, MPI_Comm comm) {
    count_runs<PlainMinimizers>(stream, k, comm);
}

}  // namespace strand
