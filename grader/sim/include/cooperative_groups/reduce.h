/// @file
/// Reductions over a tile or a coalesced group. Every member gets the result, and floats are added
/// in the order that a GPU adds them.
#pragma once

#include <cooperative_groups/scan.h>

#include <cuda/atomic>

namespace cooperative_groups {

template <unsigned Size, class T, class Op>
STRAND_SIM_INLINE T reduce(const thread_block_tile<Size>& tile, T value, Op op) {
    if constexpr (Size > 32) {
        return tile.combine(detail::lane_in_warp() == 0,
                            reduce(tiled_partition<32>(tile), value, op), 0, Size / 32 - 1, op);
    } else {
        for (unsigned flip = Size / 2; flip > 0; flip /= 2) {
            value = op(value, tile.shfl_xor(value, flip));
        }
        return value;
    }
}

template <class T, class Op>
STRAND_SIM_INLINE T reduce(const coalesced_group& group, T value, Op op) {
    return group.shfl(inclusive_scan(group, value, op), group.size() - 1);
}

/// Stores the group's result in a `cuda::atomic`, a `cuda::atomic_ref`, or through a pointer.
template <class Target, class T, class Op>
STRAND_SIM_INLINE void reduce_store_async(const auto& group, Target&& target, T value, Op op) {
    value = reduce(group, value, op);
    if (group.thread_rank() != 0) {
        return;
    }
    if constexpr (std::is_pointer_v<std::decay_t<Target>>) {
        *target = value;
    } else {
        target.store(value, cuda::memory_order_relaxed);
    }
}

/// Combines the group's result with what an atomic holds.
template <class T, class Op>
STRAND_SIM_INLINE void reduce_update_async(const auto& group, auto&& atomic, T value, Op op) {
    value = reduce(group, value, op);
    if (group.thread_rank() == 0) {
        auto old = atomic.load(cuda::memory_order_relaxed);
        while (!atomic.compare_exchange_weak(old, op(old, value), cuda::memory_order_relaxed)) {
        }
    }
}

}  // namespace cooperative_groups
