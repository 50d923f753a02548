// The suffix array of a genome, with Thrust. api.hpp states what each function must do.
//
//     position  0 1 2 3 4 5        suffixes in order   A  ACA  ACACA  CA  CACA  TACACA
//     text      T A C A C A        suffix array        5  3    1      4   2     0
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
        // BEGIN TODO 1: Compare the two suffixes letter by letter, and stop at the text's end.
        //   A suffix that runs out first comes first. No suffix comes before itself.
        while (a < text.size && b < text.size) {
            if (text[a] != text[b]) {
                return text[a] < text[b];
            }
            ++a;
            ++b;
        }
        return a > b;  // The one that starts later is the shorter.
        // END TODO 1
    }
};

/// Lets the grader question the comparator. It also shows how to run a lambda on the device.
void compare_all_pairs(Text text, DeviceSpan<std::uint8_t> answers) {
    const SuffixLess less{text};
    thrust::tabulate(thrust::device, answers.data, answers.data + answers.size,
                     [=] __device__(std::size_t pair) -> std::uint8_t {
                         return less(pair / text.size, pair % text.size) ? 1 : 0;
                     });
}

void sort_by_comparison(Text text, DeviceSpan<Position> suffixes, Scratch& scratch) {
    // BEGIN TODO 2: Fill `suffixes` with 0, 1, 2, ... and sort it with your comparator.
    //   The policy thrust::device(scratch) runs an algorithm on the device, with fast memory.
    Position* const end = suffixes.data + suffixes.size;
    thrust::sequence(thrust::device, suffixes.data, end);
    thrust::stable_sort(thrust::device(scratch), suffixes.data, end, SuffixLess{text});
    // END TODO 2
}

void make_pair_keys(DeviceSpan<const Rank> ranks, Position length, DeviceSpan<Key> keys) {
    require_length(length);
    // BEGIN TODO 3: Give each suffix a key of two ranks: its own in the high half, and in the low
    //   half that of the suffix `length` letters on, or 0 if the text ends before it.
    //   This needs no memory, so the plain policy thrust::device will do.
    thrust::tabulate(thrust::device, keys.data, keys.data + keys.size,
                     [=] __device__(Position suffix) -> Key {
                         const Position ahead = suffix + length;
                         const Rank second = ahead < ranks.size ? ranks[ahead] : 0;
                         return Key{ranks[suffix]} << 32 | second;
                     });
    // END TODO 3
}

Rank assign_ranks(DeviceSpan<const Key> sorted_keys, DeviceSpan<const Position> suffixes,
                  DeviceSpan<Rank> ranks, Scratch& scratch) {
    // BEGIN TODO 4: Flag each row whose key differs from the one above, scan the flags into ranks,
    //   and scatter those to the suffixes that they belong to. Return the highest,
    //   which takes a copy to the host, or 0 if there are no keys.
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
    // END TODO 4
}

// BEGIN SOLUTION 5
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

// END SOLUTION
void sort_by_doubling(Text text, DeviceSpan<Position> suffixes, Scratch& scratch) {
    // BEGIN TODO 5: Start with each suffix's first letter as its key. Sort the suffixes by key,
    //   rank them, and make keys for twice the length, until no two suffixes share a rank.
    //   Before each sort, suffixes[i] must be the suffix that keys[i] belongs to.
    const ScratchArray<Key> keys(scratch, text.size);
    thrust::tabulate(thrust::device, keys.begin(), keys.end(),
                     [=] __device__(Position suffix) -> Key { return text[suffix]; });
    double_until_distinct(keys.span(), 1, suffixes, scratch);
    // END TODO 5
}

void build_suffix_array(Text text, DeviceSpan<Position> suffixes, Scratch& scratch) {
    // BEGIN TODO 6: This is the function that is timed. Begin by calling one of your two sorts,
    //   and then make it faster: the handout has two ideas.
    sort_by_comparison(text, suffixes, scratch);
    // END TODO 6
}

}  // namespace strand::suffix_sort
