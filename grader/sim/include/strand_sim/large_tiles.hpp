/// @file
/// Tiles of several warps. As on a GPU, they meet and exchange values through shared memory.
#pragma once

#include <strand_sim/warp_groups.hpp>

namespace cooperative_groups {
namespace detail {

/// How many warps have arrived at each tile's barrier. A tile of `size` threads that holds `rank`
/// has the number `(1024 + rank) / size`.
__device__ STRAND_SIM_INLINE unsigned* tile_arrivals() {
    __shared__ unsigned arrivals[32];
    return arrivals;
}

/// One value for each warp.
template <class T>
__device__ STRAND_SIM_INLINE T* warp_slots() {
    __shared__ T slots[32];
    return slots;
}

/// All threads of a block call this when it is cut into large tiles.
STRAND_SIM_INLINE void prepare_large_tiles(Site site) {
    __syncthreads(site);
    if (strand::sim::thread_rank() < 32) {
        tile_arrivals()[strand::sim::thread_rank()] = 0;
    }
    __syncthreads(site);
}

}  // namespace detail

template <unsigned Size>
    requires(Size > 32)
class thread_block_tile<Size, void> {
    static_assert(Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");
    static constexpr unsigned warps = Size / 32;

public:
    thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : meta_rank_(meta_rank), meta_size_(meta_size) {}

    static constexpr unsigned num_threads() { return Size; }
    static constexpr unsigned size() { return Size; }
    static unsigned thread_rank() { return strand::sim::thread_rank() % Size; }
    [[nodiscard]] unsigned meta_group_rank() const { return meta_rank_; }
    [[nodiscard]] unsigned meta_group_size() const { return meta_size_; }

    STRAND_SIM_INLINE static void sync(detail::Site /*site*/ = {}) {
        unsigned* const arrivals =
            detail::tile_arrivals() + (1024 + strand::sim::thread_rank()) / Size;
        __syncwarp();
        if (detail::lane_in_warp() == 0) {
            __threadfence_block();
            const unsigned round = atomicAdd(arrivals, 1) / warps;
            while (strand::sim::atomic_load(arrivals, sizeof *arrivals) / warps == round) {
            }
            __threadfence_block();
        }
        __syncwarp();
    }

    /// Each warp gives the `value` of its thread for which `gives` holds. Returns those of the
    /// tile's warps from `first` to `last`, combined by `op`.
    template <class T, class Op>
    STRAND_SIM_INLINE static T combine(bool gives, T value, unsigned first, unsigned last, Op op) {
        T* const slots = detail::warp_slots<T>() + strand::sim::thread_rank() / Size * warps;
        if (gives) {
            slots[thread_rank() / 32] = value;
        }
        sync();
        T result = slots[first];
        for (unsigned warp = first + 1; warp <= last; ++warp) {
            result = op(result, slots[warp]);
        }
        sync();
        return result;
    }

    /// All threads must name the same `source`.
    template <class T>
    STRAND_SIM_INLINE static T shfl(T value, unsigned source) {
        source %= Size;
        return combine(thread_rank() == source, value, source / 32, source / 32,
                       [](T first, T /*none*/) { return first; });
    }

    STRAND_SIM_INLINE static int any(int predicate) {
        return combine(detail::lane_in_warp() == 0, __any_sync(~0U, predicate), 0, warps - 1,
                       [](int a, int b) { return a | b; });
    }
    STRAND_SIM_INLINE static int all(int predicate) { return any(predicate == 0) == 0; }

private:
    unsigned meta_rank_;
    unsigned meta_size_;
};

}  // namespace cooperative_groups
