/// @file
/// Stand-in for `cub::BlockDiscontinuity`.
#pragma once

#include "../detail/neighbors.cuh"

namespace cub {

template <class T, int X, int Y = 1, int Z = 1, int LegacyArch = 0>
class BlockDiscontinuity : public detail::Collective<BlockDiscontinuity<T, X, Y, Z>,
                                                     detail::Edges<T, detail::BlockTeam<X, Y, Z>>> {
public:
    using BlockDiscontinuity::Collective::Collective;

    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagHeads(Flag (&heads)[Items], T (&input)[Items], Op op) {
        flag<Flag>(heads, nullptr, input, op, nullptr, nullptr);
    }
    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagHeads(Flag (&heads)[Items], T (&input)[Items], Op op, T before) {
        flag<Flag>(heads, nullptr, input, op, &before, nullptr);
    }

    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagTails(Flag (&tails)[Items], T (&input)[Items], Op op) {
        flag<Flag>(nullptr, tails, input, op, nullptr, nullptr);
    }
    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagTails(Flag (&tails)[Items], T (&input)[Items], Op op, T after) {
        flag<Flag>(nullptr, tails, input, op, nullptr, &after);
    }

    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagHeadsAndTails(Flag (&heads)[Items], Flag (&tails)[Items],
                                             T (&input)[Items], Op op) {
        flag(heads, tails, input, op, nullptr, nullptr);
    }
    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagHeadsAndTails(Flag (&heads)[Items], Flag (&tails)[Items], T after,
                                             T (&input)[Items], Op op) {
        flag(heads, tails, input, op, nullptr, &after);
    }
    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagHeadsAndTails(Flag (&heads)[Items], T before, Flag (&tails)[Items],
                                             T (&input)[Items], Op op) {
        flag(heads, tails, input, op, &before, nullptr);
    }
    template <int Items, class Flag, class Op>
    STRAND_SIM_INLINE void FlagHeadsAndTails(Flag (&heads)[Items], T before, Flag (&tails)[Items],
                                             T after, T (&input)[Items], Op op) {
        flag(heads, tails, input, op, &before, &after);
    }

private:
    /// Whether the items `index - 1` and `index` differ. The operator may want the latter's place.
    template <int Items, class Op>
    static bool differ(detail::Window<T, Items>& items, int index, Op& op) {
        if constexpr (::std::is_invocable_v<Op&, T&, T&, int>) {
            return op(items[index - 1], items[index], items.offset + index);
        } else {
            return op(items[index - 1], items[index]);
        }
    }

    template <class Flag, int Items, class Op>
    STRAND_SIM_INLINE void flag(Flag* heads, Flag* tails, T (&input)[Items], Op op, const T* before,
                                const T* after) {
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

}  // namespace cub
