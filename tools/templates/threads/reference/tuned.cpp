// Threads take small pieces as they become free, and count with a shortcut.
#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>
#include <vector>

#include "api.hpp"

namespace strand {
namespace {

constexpr std::size_t piece_size = 256;

#include "tools/templates/parts/count_quickly.inc"

}  // namespace

void count_range(std::span<const Number> numbers, std::span<Count> counts) {
    std::ranges::transform(numbers, counts.begin(), count_quickly);
}

std::vector<Count> count_all(std::span<const Number> numbers, int threads) {
    std::vector<Count> counts(numbers.size());
    std::atomic<std::size_t> next = 0;
    const auto take_pieces = [&] {
        for (std::size_t begin = next.fetch_add(piece_size); begin < numbers.size();
             begin = next.fetch_add(piece_size)) {
            const std::size_t size = std::min(piece_size, numbers.size() - begin);
            count_range(numbers.subspan(begin, size), std::span(counts).subspan(begin, size));
        }
    };
    std::vector<std::jthread> helpers(threads - 1);
    for (std::jthread& helper : helpers) {
        helper = std::jthread(take_pieces);
    }
    take_pieces();
    helpers.clear();
    return counts;
}

}  // namespace strand
