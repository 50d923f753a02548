/// @file
/// Stand-ins for the parts of CUB that show each thread of a block the items just before and after
/// its own.
#pragma once

#include <optional>

#include "team.cuh"

namespace cub::detail {

/// The item just outside a tile, if the caller gives one.
template <class T>
using Beyond = ::std::optional<T>;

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

    template <int Items>
    STRAND_SIM_INLINE Window<T, Items> share(const T (&items)[Items], Beyond<T> before,
                                             Beyond<T> after) {
        const int rank = Team::rank();
        const bool is_first = rank == 0;
        const bool is_last = rank == Team::size - 1;
        firsts[rank] = items[0];
        lasts[rank] = items[Items - 1];
        Team::sync();

        Window<T, Items> window{{}, rank * Items, !is_first || before, !is_last || after};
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

template <class T, int X, int Y = 1, int Z = 1, int LegacyArch = 0>
class BlockDiscontinuity
    : public Collective<BlockDiscontinuity<T, X, Y, Z>, Edges<T, BlockTeam<X, Y, Z>>> {
public:
    using BlockDiscontinuity::Collective::Collective;

    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagHeads(Flag (&heads)[Items], T (&input)[Items], Op op,
                                     Beyond<T> before = {}) {
        flag<Flag>(heads, nullptr, input, op, before, {});
    }

    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagTails(Flag (&tails)[Items], T (&input)[Items], Op op,
                                     Beyond<T> after = {}) {
        flag<Flag>(nullptr, tails, input, op, {}, after);
    }

    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagHeadsAndTails(Flag (&heads)[Items], Flag (&tails)[Items],
                                             T (&input)[Items], Op op) {
        flag(heads, tails, input, op, {}, {});
    }
    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagHeadsAndTails(Flag (&heads)[Items], Flag (&tails)[Items], T after,
                                             T (&input)[Items], Op op) {
        flag(heads, tails, input, op, {}, after);
    }
    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagHeadsAndTails(Flag (&heads)[Items], T before, Flag (&tails)[Items],
                                             T (&input)[Items], Op op) {
        flag(heads, tails, input, op, before, {});
    }
    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagHeadsAndTails(Flag (&heads)[Items], T before, Flag (&tails)[Items],
                                             T after, T (&input)[Items], Op op) {
        flag(heads, tails, input, op, before, after);
    }

private:
    /// Whether the items `index - 1` and `index` differ. The operator may want the latter's place.
    template <int Items, class Op>
    static bool differ(Window<T, Items>& items, int index, Op& op) {
        if constexpr (::std::is_invocable_v<Op&, T&, T&, int>) {
            return op(items[index - 1], items[index], items.offset + index);
        } else {
            return op(items[index - 1], items[index]);
        }
    }

    template <class Flag, int Items, class Op>
    STRAND_SIM_INLINE void flag(Flag* heads, Flag* tails, T (&input)[Items], Op op,
                                Beyond<T> before, Beyond<T> after) {
        auto items = this->storage.share(input, before, after);
        for (int i = 0; i < Items; ++i) {
            if (heads != nullptr) {
                heads[i] = !items.has(i - 1) || differ(items, i, op);
            }
            if (tails != nullptr) {
                tails[i] = !items.has(i + 1) || differ(items, i + 1, op);
            }
        }
    }
};

/// An item with no neighbour is copied.
template <class T, int X, int Y = 1, int Z = 1, int LegacyArch = 0>
class BlockAdjacentDifference
    : public Collective<BlockAdjacentDifference<T, X, Y, Z>, Edges<T, BlockTeam<X, Y, Z>>> {
public:
    using BlockAdjacentDifference::Collective::Collective;

    template <int Items, class Out, class Op>
    STRAND_SIM_INLINE void SubtractLeft(T (&input)[Items], Out (&output)[Items], Op op,
                                        Beyond<T> before = {}) {
        subtract<-1>(input, output, op, all, before, {});
    }
    template <int Items, class Out, class Op>
    STRAND_SIM_INLINE void SubtractLeftPartialTile(T (&input)[Items], Out (&output)[Items], Op op,
                                                   int valid, Beyond<T> before = {}) {
        subtract<-1>(input, output, op, valid, before, {});
    }

    template <int Items, class Out, class Op>
    STRAND_SIM_INLINE void SubtractRight(T (&input)[Items], Out (&output)[Items], Op op,
                                         Beyond<T> after = {}) {
        subtract<1>(input, output, op, all, {}, after);
    }
    template <int Items, class Out, class Op>
    STRAND_SIM_INLINE void SubtractRightPartialTile(T (&input)[Items], Out (&output)[Items], Op op,
                                                    int valid) {
        subtract<1>(input, output, op, valid, {}, {});
    }

private:
    static constexpr int all = __INT_MAX__;

    /// An item's neighbour lies `Step` from it, and both must be among the first `valid`.
    template <int Step, int Items, class Out, class Op>
    STRAND_SIM_INLINE void subtract(T (&input)[Items], Out (&output)[Items], Op op, int valid,
                                    Beyond<T> before, Beyond<T> after) {
        auto items = this->storage.share(input, before, after);
        for (int i = 0; i < Items; ++i) {
            if (items.offset + max(i, i + Step) < valid && items.has(i + Step)) {
                output[i] = op(items[i], items[i + Step]);
            } else {
                output[i] = items[i];
            }
        }
    }
};

}  // namespace cub::detail
