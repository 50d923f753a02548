/// @file
/// Stand-in for CUDA's cooperative groups: grids, blocks, tiles and coalesced groups.
#pragma once

#define _COOPERATIVE_GROUPS_H_

#include <cuda_runtime.h>

#include <strand_sim/large_tiles.hpp>
#include <type_traits>

namespace cooperative_groups {

class thread_block {
public:
    STRAND_SIM_INLINE static void sync(detail::Site site = {}) { __syncthreads(site); }

    static unsigned thread_rank() { return strand::sim::thread_rank(); }
    static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned size() { return num_threads(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 dim_threads() { return blockDim; }
    static dim3 group_dim() { return blockDim; }
};

class grid_group {
public:
    /// Only for a kernel started by `cudaLaunchCooperativeKernel`.
    STRAND_SIM_INLINE static void sync(detail::Site site = {}) { strand::sim::meet_grid(site); }

    static bool is_valid() { return true; }
    static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long block_rank() {
        return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
    static unsigned long long size() { return num_threads(); }
    static unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static dim3 block_index() { return blockIdx; }
    static dim3 dim_blocks() { return gridDim; }
    static dim3 group_dim() { return gridDim; }
    static dim3 dim_threads() {
        return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
    }
    static dim3 thread_index() {
        return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z};
    }
};

/// Any group, for functions that take whichever they are given.
class thread_group {
public:
    thread_group(grid_group grid) : thread_group(grid, Extent::grid) {}
    thread_group(thread_block block) : thread_group(block, Extent::block) {}
    thread_group(const detail::Lanes& lanes) : thread_group(lanes, Extent::lanes) {
        lanes_ = lanes;
    }
    template <unsigned Size>
        requires(Size > 32)
    thread_group(const thread_block_tile<Size>& tile) : thread_group(tile, Extent::warps) {
        sync_warps_ = &thread_block_tile<Size>::sync;
    }

    STRAND_SIM_INLINE void sync(detail::Site site = {}) const {
        if (extent_ == Extent::lanes) {
            lanes_.sync();
        } else if (extent_ == Extent::warps) {
            sync_warps_(site);
        } else if (extent_ == Extent::block) {
            thread_block::sync(site);
        } else {
            grid_group::sync(site);
        }
    }

    [[nodiscard]] unsigned long long thread_rank() const { return rank_; }
    [[nodiscard]] unsigned long long num_threads() const { return size_; }
    [[nodiscard]] unsigned long long size() const { return num_threads(); }

    /// The caller's part, once this is cut into parts of `count` threads.
    [[nodiscard]] coalesced_group part(unsigned count) const {
        if (count == 0 || count > 32 || (count & (count - 1)) != 0) {
            strand::sim::unsupported(
                "tiled_partition with a size that is not a power of two up to 32");
        }
        const unsigned index = thread_rank() / count;
        const unsigned left = min(size() - index * count, 0ULL + count);
        const unsigned mask = extent_ == Extent::lanes
                                  ? lanes_.lanes_of(index * count, count)
                                  : detail::lane_range(index * count % 32, left);
        return coalesced_group(mask, index, (size() + count - 1) / count);
    }

private:
    enum class Extent { lanes, warps, block, grid };

    thread_group(const auto& group, Extent extent)
        : extent_(extent), rank_(group.thread_rank()), size_(group.size()) {}

    Extent extent_;
    unsigned long long rank_;
    unsigned long long size_;
    detail::Lanes lanes_{0, 0, 0};
    void (*sync_warps_)(detail::Site site) = nullptr;
};

/// Scratch space for large tiles, which the simulator and cards since sm_80 do without.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

inline thread_block this_thread_block() {
    return {};
}

template <unsigned MaxBlockSize>
thread_block this_thread_block(block_tile_memory<MaxBlockSize>& /*scratch*/) {
    return {};
}

inline grid_group this_grid() {
    return {};
}

template <unsigned Size, class Parent>
STRAND_SIM_INLINE thread_block_tile<Size, Parent> tiled_partition(
    const Parent& parent, [[maybe_unused]] detail::Site site = {}) {
    if constexpr (Size > 32 && std::is_same_v<Parent, thread_block>) {
        detail::prepare_large_tiles(site);
    }
    return {parent.thread_rank() / Size, (parent.size() + Size - 1) / Size};
}

inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
    return parent.part(size);
}

STRAND_SIM_INLINE void sync(const auto& group, detail::Site site = {}) {
    group.sync(site);
}

auto thread_rank(const auto& group) {
    return group.thread_rank();
}

auto group_size(const auto& group) {
    return group.size();
}

template <class Group, class Function, class... Arguments>
STRAND_SIM_INLINE void invoke_one(const Group& group, Function&& function,
                                  Arguments&&... arguments) {
    if (group.thread_rank() == 0) {
        function(std::forward<Arguments>(arguments)...);
    }
}

template <class Group, class Function, class... Arguments>
STRAND_SIM_INLINE auto invoke_one_broadcast(const Group& group, Function&& function,
                                            Arguments&&... arguments) {
    std::decay_t<std::invoke_result_t<Function, Arguments...>> result{};
    if (group.thread_rank() == 0) {
        result = function(std::forward<Arguments>(arguments)...);
    }
    return group.shfl(result, 0);
}

}  // namespace cooperative_groups
