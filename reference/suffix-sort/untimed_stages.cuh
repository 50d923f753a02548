/// \file
/// Stages 1 to 5 for the rungs above `baseline`, which is one file and so has its own. A rung adds
/// its build_suffix_array().
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include "api.hpp"

namespace strand::suffix_sort {

/// Whether suffix `a` comes strictly before suffix `b`.
struct SuffixLess {
    Text text;

    __device__ bool operator()(Position a, Position b) const {
        while (a < text.size && b < text.size) {
            if (text[a] != text[b]) {
                return text[a] < text[b];
            }
            ++a;
            ++b;
        }
        return a > b;  // The one that starts later is the shorter.
    }
};

// NOLINTBEGIN(misc-definitions-in-headers): the driver links to these, and a rung is one file.
void compare_all_pairs(Text text, DeviceSpan<std::uint8_t> answers) {
    const SuffixLess less{text};
    thrust::tabulate(thrust::device, answers.data, answers.data + answers.size,
                     [=] __device__(std::size_t pair) -> std::uint8_t {
                         return less(pair / text.size, pair % text.size) ? 1 : 0;
                     });
}

void sort_by_comparison(Text text, DeviceSpan<Position> suffixes, Scratch& scratch) {
    Position* const end = suffixes.data + suffixes.size;
    thrust::sequence(thrust::device, suffixes.data, end);
    thrust::stable_sort(thrust::device(scratch), suffixes.data, end, SuffixLess{text});
}

void make_pair_keys(DeviceSpan<const Rank> ranks, Position length, DeviceSpan<Key> keys) {
    require_length(length);
    thrust::tabulate(thrust::device, keys.data, keys.data + keys.size,
                     [=] __device__(Position suffix) -> Key {
                         const Position ahead = suffix + length;
                         const Rank second = ahead < ranks.size ? ranks[ahead] : 0;
                         return Key{ranks[suffix]} << 32 | second;
                     });
}

Rank assign_ranks(DeviceSpan<const Key> sorted_keys, DeviceSpan<const Position> suffixes,
                  DeviceSpan<Rank> ranks, Scratch& scratch) {
    if (sorted_keys.size == 0) {
        return 0;
    }
    const ScratchArray<Rank> by_row(scratch, sorted_keys.size);
    thrust::tabulate(thrust::device, by_row.begin(), by_row.end(),
                     [=] __device__(Position row) -> Rank {
                         return row == 0 || sorted_keys[row] != sorted_keys[row - 1] ? 1 : 0;
                     });
    thrust::inclusive_scan(thrust::device(scratch), by_row.begin(), by_row.end(), by_row.begin());
    thrust::scatter(thrust::device, by_row.begin(), by_row.end(), suffixes.data, ranks.data);

    Rank highest = 0;
    check_cuda(cudaMemcpy(&highest, by_row.end() - 1, sizeof highest, cudaMemcpyDeviceToHost));
    return highest;
}

/// Sorts the suffixes, given `keys` that order them by their first `length` letters.
void double_until_distinct(DeviceSpan<Key> keys, Position length, DeviceSpan<Position> suffixes,
                           Scratch& scratch) {
    const ScratchArray<Rank> ranks(scratch, keys.size);
    for (;; length *= 2) {
        thrust::sequence(thrust::device, suffixes.data, suffixes.data + suffixes.size);
        // Plain integers and no comparator: that is when Thrust uses its radix sort.
        thrust::sort_by_key(thrust::device(scratch), keys.data, keys.data + keys.size,
                            suffixes.data);
        if (assign_ranks(keys, suffixes, ranks.span(), scratch) == keys.size) {
            return;
        }
        make_pair_keys(ranks.span(), length, keys);
    }
}

void sort_by_doubling(Text text, DeviceSpan<Position> suffixes, Scratch& scratch) {
    const ScratchArray<Key> keys(scratch, text.size);
    thrust::tabulate(thrust::device, keys.begin(), keys.end(),
                     [=] __device__(Position suffix) -> Key { return text[suffix]; });
    double_until_distinct(keys.span(), 1, suffixes, scratch);
}
// NOLINTEND(misc-definitions-in-headers)

}  // namespace strand::suffix_sort
