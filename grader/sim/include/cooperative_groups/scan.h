/// @file
/// Scans over a tile or a coalesced group, and the operators that they and reductions take.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

// `less` and `greater` give the lesser and the greater value, not a truth value.
#define STRAND_SIM_OPERATOR(name, result) \
    template <class T>                    \
    struct name {                         \
        T operator()(T a, T b) const {    \
            return result;                \
        }                                 \
    };
STRAND_SIM_OPERATOR(plus, a + b)
STRAND_SIM_OPERATOR(less, b < a ? b : a)
STRAND_SIM_OPERATOR(greater, a < b ? b : a)
STRAND_SIM_OPERATOR(bit_and, (a & b))
STRAND_SIM_OPERATOR(bit_or, a | b)
STRAND_SIM_OPERATOR(bit_xor, a ^ b)
#undef STRAND_SIM_OPERATOR

template <class T, class Op = plus<T>>
STRAND_SIM_INLINE T inclusive_scan(const detail::Lanes& group, T value, Op op = {}) {
    for (unsigned step = 1; step < group.size(); step *= 2) {
        T earlier = group.shfl_up(value, step);
        if (group.thread_rank() >= step) {
            value = op(value, earlier);
        }
    }
    return value;
}

/// The first thread gets `T{}`, whatever the operator.
template <class T, class Op = plus<T>>
STRAND_SIM_INLINE T exclusive_scan(const detail::Lanes& group, T value, Op op = {}) {
    const T earlier = group.shfl_up(inclusive_scan(group, value, op), 1);
    return group.thread_rank() == 0 ? T{} : earlier;
}

template <unsigned Size, class T, class Op = plus<T>>
    requires(Size > 32)
STRAND_SIM_INLINE T inclusive_scan(const thread_block_tile<Size>& tile, T value, Op op = {}) {
    const unsigned warp = tile.thread_rank() / 32;
    value = inclusive_scan(tiled_partition<32>(tile), value, op);
    const T before = tile.combine(detail::lane_in_warp() == 31, value, 0, max(warp, 1U) - 1, op);
    return warp == 0 ? value : op(before, value);
}

template <unsigned Size, class T, class Op = plus<T>>
    requires(Size > 32)
STRAND_SIM_INLINE T exclusive_scan(const thread_block_tile<Size>& tile, T value, Op op = {}) {
    const unsigned previous = max(tile.thread_rank() / 32, 1U) - 1;
    value = inclusive_scan(tile, value, op);
    const T carried = tile.combine(detail::lane_in_warp() == 31, value, previous, previous, op);
    const T earlier = tiled_partition<32>(tile).shfl_up(value, 1);
    return tile.thread_rank() == 0 ? T{} : detail::lane_in_warp() == 0 ? carried : earlier;
}

}  // namespace cooperative_groups
