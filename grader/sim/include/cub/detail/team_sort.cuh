/// @file
/// Sorting a tile: the team writes it to shared memory, and its first thread sorts it there.
/// That thread's accesses are nothing like CUB's, so they are left out of the counts.
#pragma once

#include <strand_sim/sort_order.hpp>

#include "exchange.cuh"
#include "team_scan.cuh"

namespace cub::detail {

/// The shared memory of a sort, which holds first the keys and then the values.
template <class Key, class Value, class Team, int Items>
struct SortTile {
    union {
        Slots<Key, Team::size * Items> keys;
        Slots<Value, Team::size * Items> values;
    };

    /// Sorts the first `valid` items. `by` is a `RadixOrder` or a comparison.
    template <Layout To, class By, class... Values>
    STRAND_SIM_INLINE void sort(By by, int valid, Key (&own_keys)[Items], Values&... own_values) {
        strand::sim::SortOrder order(Team::rank() == 0 ? max(0, min(valid, Team::size * Items))
                                                       : 0);
        Key* const tile = keys.data();
        store<Layout::blocked, Team::size>(Team::rank(), tile, own_keys);
        Team::sync();
        if (Team::rank() == 0) {
            const strand::sim::Unchecked uncounted;
            order.sort(tile, by);
        }
        deal<To>(order, tile, own_keys);
        (follow<To>(order, own_values), ...);
    }

private:
    template <Layout To, class T>
    STRAND_SIM_INLINE static void deal(strand::sim::SortOrder& order, T* tile, T (&own)[Items]) {
        if (Team::rank() == 0) {
            const strand::sim::Unchecked uncounted;
            order.apply(tile);
        }
        Team::sync();
        load<To, Team::size>(Team::rank(), tile, own);
    }

    template <Layout To>
    STRAND_SIM_INLINE void follow(strand::sim::SortOrder& order, Value (&own)[Items]) {
        Team::sync();
        store<Layout::blocked, Team::size>(Team::rank(), values.data(), own);
        Team::sync();
        deal<To>(order, values.data(), own);
    }
};

template <class Key, class Value, class Team, int Items>
class MergeSorter
    : public Collective<MergeSorter<Key, Value, Team, Items>, SortTile<Key, Value, Team, Items>> {
public:
    using MergeSorter::Collective::Collective;

    STRAND_SIM_INLINE void Sort(Key (&keys)[Items], auto less) {
        sort(less, Team::size * Items, keys);
    }

    STRAND_SIM_INLINE void Sort(Key (&keys)[Items], Value (&values)[Items], auto less) {
        sort(less, Team::size * Items, keys, values);
    }

    STRAND_SIM_INLINE void Sort(Key (&keys)[Items], auto less, int valid, Key padding) {
        pad(keys, valid, padding);
        sort(less, valid, keys);
    }

    STRAND_SIM_INLINE void Sort(Key (&keys)[Items], Value (&values)[Items], auto less, int valid,
                                Key padding) {
        pad(keys, valid, padding);
        sort(less, valid, keys, values);
    }

    STRAND_SIM_INLINE void StableSort(auto&&... arguments) { Sort(arguments...); }

private:
    STRAND_SIM_INLINE static void pad(Key (&keys)[Items], int valid, const Key& padding) {
        for (int i = max(0, valid - Team::rank() * Items); i < Items; ++i) {
            keys[i] = padding;
        }
    }

    /// CUB's merge begins with a barrier, so these sorts may follow each other without one.
    STRAND_SIM_INLINE void sort(auto less, int valid, auto&... arrays) {
        Team::sync();
        this->storage.template sort<Layout::blocked>(less, valid, arrays...);
    }
};

template <class Key, int X, int Items, class Value = NullType, int Y = 1, int Z = 1>
using BlockMergeSort = MergeSorter<Key, Value, BlockTeam<X, Y, Z>, Items>;

template <class Key, int Items, int Threads = 32, class Value = NullType, int LegacyArch = 0>
using WarpMergeSort = MergeSorter<Key, Value, WarpTeam<Threads>, Items>;

template <class Key, int X, int Items, class Value = NullType, int RadixBits = 4,
          bool Memoize = true, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int BankSize = 0,
          int Y = 1, int Z = 1, int LegacyArch = 0>
class BlockRadixSort : public Collective<BlockRadixSort<Key, X, Items, Value, RadixBits>,
                                         SortTile<Key, Value, BlockTeam<X, Y, Z>, Items>> {
public:
    using BlockRadixSort::Collective::Collective;

#define STRAND_SIM_SORT(name, descending, layout)                                            \
    STRAND_SIM_INLINE void name(Key(&keys)[Items], int begin_bit = 0,                        \
                                int end_bit = 8 * sizeof(Key)) {                             \
        sort<Layout::layout>({descending, begin_bit, end_bit}, keys);                        \
    }                                                                                        \
    STRAND_SIM_INLINE void name(Key(&keys)[Items], Value(&values)[Items], int begin_bit = 0, \
                                int end_bit = 8 * sizeof(Key)) {                             \
        sort<Layout::layout>({descending, begin_bit, end_bit}, keys, values);                \
    }

    STRAND_SIM_SORT(Sort, false, blocked)
    STRAND_SIM_SORT(SortDescending, true, blocked)
    STRAND_SIM_SORT(SortBlockedToStriped, false, striped)
    STRAND_SIM_SORT(SortDescendingBlockedToStriped, true, striped)

#undef STRAND_SIM_SORT

private:
    template <Layout To, class... Arrays>
    STRAND_SIM_INLINE void sort(strand::sim::RadixOrder order, Arrays&... arrays) {
        this->storage.template sort<To>(order, X * Y * Z * Items, arrays...);
    }
};

}  // namespace cub::detail
