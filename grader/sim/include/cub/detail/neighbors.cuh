/// @file
/// Showing each thread of a block the items just before and after its own.
#pragma once

#include "team.cuh"

namespace cub::detail {

/// A thread's items with a neighbour at either end: `[-1]` and `[Items]`, where they exist.
template <class T, int Items>
struct Window {
    Slots<T, Items + 2> slots;
    int offset;  ///< The place of item 0 in the tile.
    bool has_left;
    bool has_right;

    T& operator[](int index) { return slots[index + 1]; }
    [[nodiscard]] bool has(int index) const {
        return index < 0 ? has_left : index < Items || has_right;
    }
};

/// The shared memory through which threads pass their first and last items.
template <class T, class Team>
struct Edges {
    Slots<T, Team::size> firsts;
    Slots<T, Team::size> lasts;

    /// `before` and `after` are the tile's own neighbours, or null.
    template <int Items>
    STRAND_SIM_INLINE Window<T, Items> share(const T (&items)[Items], const T* before,
                                             const T* after) {
        const int rank = Team::rank();
        const bool is_first = rank == 0;
        const bool is_last = rank == Team::size - 1;
        firsts[rank] = items[0];
        lasts[rank] = items[Items - 1];
        Team::sync();

        Window<T, Items> window{
            {}, rank * Items, !is_first || before != nullptr, !is_last || after != nullptr};
        for (int i = 0; i < Items; ++i) {
            window[i] = items[i];
        }
        if (window.has_left) {
            window[-1] = is_first ? *before : lasts[rank - 1];
        }
        if (window.has_right) {
            window[Items] = is_last ? *after : firsts[rank + 1];
        }
        return window;
    }
};

}  // namespace cub::detail
