// OpenMP gives each thread one range of the numbers.
#include <cstddef>
#include <span>
#include <vector>

#include "api.hpp"

namespace strand {

void count_range(std::span<const Number> numbers, std::span<Count> counts) {
    // BEGIN TODO 1: Fill `counts`. count_one() gives the count for one number.
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        counts[i] = count_one(numbers[i]);
    }
    // END TODO 1
}

std::vector<Count> count_all(std::span<const Number> numbers) {
    std::vector<Count> counts(numbers.size());
    // BEGIN TODO 2: Fill `counts` in a loop that all threads share.
#pragma omp parallel for
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        counts[index] = count_one(numbers[index]);
    }
    // END TODO 2
    return counts;
}

}  // namespace strand
