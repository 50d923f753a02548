// Shares of unequal size need no padded copy, and the ranks count with a shortcut.
#include <mpi.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "api.hpp"

namespace strand {
namespace {

#include "tools/templates/parts/count_quickly.inc"

}  // namespace

void count_range(std::span<const Number> numbers, std::span<Count> counts) {
    std::ranges::transform(numbers, counts.begin(), count_quickly);
}

std::vector<Count> count_all(std::span<const Number> numbers, MPI_Comm comm) {
    int ranks = 0;
    MPI_Comm_size(comm, &ranks);
    std::vector<int> begins(ranks);
    std::vector<int> sizes(ranks);
    for (int rank = 0; rank < ranks; ++rank) {
        begins[rank] = static_cast<int>(numbers.size() * rank / ranks);
        sizes[rank] = static_cast<int>(numbers.size() * (rank + 1) / ranks) - begins[rank];
    }
    int size = 0;
    MPI_Scatter(sizes.data(), 1, MPI_INT, &size, 1, MPI_INT, root, comm);

    std::vector<Number> my_numbers(size);
    MPI_Scatterv(numbers.data(), sizes.data(), begins.data(), MPI_UINT32_T, my_numbers.data(), size,
                 MPI_UINT32_T, root, comm);
    std::vector<Count> my_counts(size);
    count_range(my_numbers, my_counts);
    std::vector<Count> counts(numbers.size());
    MPI_Gatherv(my_counts.data(), size, MPI_UINT32_T, counts.data(), sizes.data(), begins.data(),
                MPI_UINT32_T, root, comm);
    return counts;
}

}  // namespace strand
