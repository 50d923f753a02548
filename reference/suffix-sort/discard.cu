// Doubling that sorts only the suffixes that still share a rank.
//
// For that, a suffix's rank must stay valid while others move. So here it is 1 plus the number of
// *suffixes* known to be smaller, where assign_ranks() counts distinct keys: 1 2 2 4, not 1 2 2 3.
// A rank that is not shared is then final, and is the suffix's row in the suffix array, plus 1.
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include "first_keys.cuh"
#include "for_each_index.cuh"
#include "untimed_stages.cuh"

namespace strand::suffix_sort {
namespace {

/// For each of the sorted `keys`, finds the first that agrees with it in the bits of `mask`.
void find_run_starts(DeviceSpan<const Key> keys, Key mask, DeviceSpan<Position> starts,
                     Scratch& scratch) {
    for_each_index(keys.size, [=] __device__(Position index) {
        starts[index] = index > 0 && ((keys[index] ^ keys[index - 1]) & mask) != 0 ? index : 0;
    });
    thrust::inclusive_scan(thrust::device(scratch), starts.data, starts.data + starts.size,
                           starts.data, Larger());
}

/// Raises the rank of each `tied` suffix by the number that shared it and have a smaller key.
/// `old_rank_mask` selects the bits of a key that hold the old rank; at first there are none.
void raise_ranks(DeviceSpan<const Key> keys, Key old_rank_mask, DeviceSpan<const Position> tied,
                 DeviceSpan<Rank> ranks, Scratch& scratch) {
    const ScratchArray<Position> old_start_array(scratch, keys.size);
    const ScratchArray<Position> new_start_array(scratch, keys.size);
    const auto old_starts = old_start_array.span();
    const auto new_starts = new_start_array.span();
    find_run_starts(keys, old_rank_mask, old_starts, scratch);
    find_run_starts(keys, ~Key{0}, new_starts, scratch);
    for_each_index(keys.size, [=] __device__(Position index) {
        const Rank old_rank = old_rank_mask == 0 ? 1 : keys[index] >> 32;
        ranks[tied[index]] = old_rank + (new_starts[index] - old_starts[index]);
    });
}

/// Removes the suffixes whose key is unique, and returns those that are left.
DeviceSpan<Position> discard_settled(DeviceSpan<const Key> keys, DeviceSpan<Position> tied,
                                     Scratch& scratch) {
    const Position* const end =
        thrust::remove_if(thrust::device(scratch), tied.data, tied.data + tied.size, Indices(0),
                          [=] __device__(Position index) -> bool {
                              return (index == 0 || keys[index - 1] != keys[index]) &&
                                     (index + 1 == keys.size || keys[index + 1] != keys[index]);
                          });
    return tied.subspan(0, end - tied.data);
}

}  // namespace

void build_suffix_array(Text text, DeviceSpan<Position> suffixes, Scratch& scratch) {
    const ScratchArray<Rank> rank_array(scratch, text.size);
    const ScratchArray<Key> key_array(scratch, text.size);
    const auto ranks = rank_array.span();
    auto keys = key_array.span();
    auto tied = suffixes;  // The output has no other use until the end.
    thrust::sequence(thrust::device, tied.data, tied.data + tied.size);
    make_first_keys(text, keys);

    for (Position length = letters_per_key; tied.size > 0; length *= 2) {
        thrust::sort_by_key(thrust::device(scratch), keys.data, keys.data + keys.size, tied.data);
        raise_ranks(keys, length == letters_per_key ? 0 : ~Key{0} << 32, tied, ranks, scratch);
        tied = discard_settled(keys, tied, scratch);
        keys = keys.subspan(0, tied.size);
        for_each_index(tied.size, [=] __device__(Position index) {
            const Position ahead = tied[index] + length;
            keys[index] = Key{ranks[tied[index]]} << 32 | (ahead < ranks.size ? ranks[ahead] : 0);
        });
    }
    for_each_index(text.size,
                   [=] __device__(Position suffix) { suffixes[ranks[suffix] - 1] = suffix; });
}

}  // namespace strand::suffix_sort
