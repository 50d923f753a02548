/// @file
/// Stand-in for `cub::BlockAdjacentDifference`. An item with no neighbour is copied.
#pragma once

#include "../detail/neighbors.cuh"

namespace cub {

template <class T, int X, int Y = 1, int Z = 1, int LegacyArch = 0>
class BlockAdjacentDifference
    : public detail::Collective<BlockAdjacentDifference<T, X, Y, Z>,
                                detail::Edges<T, detail::BlockTeam<X, Y, Z>>> {
public:
    using BlockAdjacentDifference::Collective::Collective;

    template <int Items, class Out, class Op>
    STRAND_SIM_INLINE void SubtractLeft(T (&input)[Items], Out (&output)[Items], Op op) {
        subtract<-1>(input, output, op, all, nullptr, nullptr);
    }
    template <int Items, class Out, class Op>
    STRAND_SIM_INLINE void SubtractLeft(T (&input)[Items], Out (&output)[Items], Op op, T before) {
        subtract<-1>(input, output, op, all, &before, nullptr);
    }
    template <int Items, class Out, class Op>
    STRAND_SIM_INLINE void SubtractLeftPartialTile(T (&input)[Items], Out (&output)[Items], Op op,
                                                   int valid) {
        subtract<-1>(input, output, op, valid, nullptr, nullptr);
    }
    template <int Items, class Out, class Op>
    STRAND_SIM_INLINE void SubtractLeftPartialTile(T (&input)[Items], Out (&output)[Items], Op op,
                                                   int valid, T before) {
        subtract<-1>(input, output, op, valid, &before, nullptr);
    }

    template <int Items, class Out, class Op>
    STRAND_SIM_INLINE void SubtractRight(T (&input)[Items], Out (&output)[Items], Op op) {
        subtract<1>(input, output, op, all, nullptr, nullptr);
    }
    template <int Items, class Out, class Op>
    STRAND_SIM_INLINE void SubtractRight(T (&input)[Items], Out (&output)[Items], Op op, T after) {
        subtract<1>(input, output, op, all, nullptr, &after);
    }
    template <int Items, class Out, class Op>
    STRAND_SIM_INLINE void SubtractRightPartialTile(T (&input)[Items], Out (&output)[Items], Op op,
                                                    int valid) {
        subtract<1>(input, output, op, valid, nullptr, nullptr);
    }

private:
    static constexpr int all = __INT_MAX__;

    /// An item's neighbour lies `Step` from it, and both must be among the first `valid`.
    template <int Step, int Items, class Out, class Op>
    STRAND_SIM_INLINE void subtract(T (&input)[Items], Out (&output)[Items], Op op, int valid,
                                    const T* before, const T* after) {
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

}  // namespace cub
