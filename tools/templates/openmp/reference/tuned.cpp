// Threads take small pieces as they become free, and count with a shortcut.
#include <algorithm>
#include <bit>
#include <cstddef>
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

std::vector<Count> count_all(std::span<const Number> numbers) {
    std::vector<Count> counts(numbers.size());
#pragma omp parallel for schedule(dynamic, 256)
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        counts[index] = count_quickly(numbers[index]);
    }
    return counts;
}

}  // namespace strand
