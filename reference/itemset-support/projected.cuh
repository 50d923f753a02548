/// \file
/// Counting patterns among the holders of their first item only. tuned.cu gives the reasons.
#pragma once

#include "projection_plan.cuh"

namespace strand::itemsets {

/// One lane's view of the projected bitmaps, which fill the block's shared memory.
class ProjectedTile {
public:
    /// Where a lane's first quad of an item's bitmap lies, in bytes. Every 16 items the bitmaps
    /// skip a quad, or a warp's stores in project() would meet in the same banks.
    __host__ __device__ static unsigned offset(unsigned item, unsigned lane = 0) {
        return (item * (tile_rows / 8 + 1) + 16 * lane) & ~15U;
    }

    __device__ explicit ProjectedTile(const std::byte* start) : start_(start) {}

    /// All of the tile's transactions hold the first item, so only the second is read.
    __device__ Holders holders_of_prefix(const ItemList& list) const {
        Holders holders;
#pragma unroll
        for (unsigned part = 0; part < quads_per_lane; ++part) {
            holders.quads[part] = quad(list.items[1], part);
        }
        return holders;
    }

    __device__ Holders narrow(Holders holders, unsigned item) const {
#pragma unroll
        for (unsigned part = 0; part < quads_per_lane; ++part) {
            holders.quads[part] = both(holders.quads[part], quad(item, part));
        }
        return holders;
    }

private:
    __device__ uint4 quad(unsigned item, unsigned part) const {
        const std::byte* first = start_ + offset(item, threadIdx.x % warp_size);
        return reinterpret_cast<const uint4*>(first)[part * warp_size];
    }

    const std::byte* start_;
};

/// A block's shared memory besides its tile.
struct Desk {
    std::uint16_t holders[tile_rows];  ///< Rows, counted from the first of their stretch.
    Job jobs[2];                       ///< The one in hand and the next, in turn.
    JobQueue queue;
};

__device__ inline void list_holders(const Bitmaps& bitmaps, Job& job, std::uint16_t* holders) {
    for (unsigned word = threadIdx.x; word < job.words; word += threads_per_block) {
        std::uint32_t bits = bitmaps.word(job.pivot, job.first_word + word);
        std::uint16_t* place = holders + atomicAdd(&job.holder_count, __popc(bits));
        for (; bits != 0; bits &= bits - 1) {
            *place++ = 32 * word + __ffs(bits) - 1;
        }
    }
}

/// As fill_bitmaps(), but for the listed rows, and without the words before the pivot's.
/// Eight neighbours take their rows in turn, which changes no count and keeps their loads together.
__device__ inline void project(DeviceRows transactions, const Job& job,
                               const std::uint16_t* holders, std::byte* tile) {
    constexpr unsigned team = Bitmaps::sector_words;
    const auto* words = reinterpret_cast<const std::uint32_t*>(transactions.data);
    const unsigned row_words = transactions.row_bytes / 4;
    const unsigned needed_words = row_words - job.pivot / 32;
    for (unsigned task = threadIdx.x; task < needed_words * Bitmaps::tile_words;
         task += threads_per_block) {
        const unsigned member = task % team;
        const unsigned row_word = job.pivot / 32 + task / team % needed_words;
        const unsigned sector = task / team / needed_words;
        const unsigned column = 32 * job.first_word * row_words + row_word;
        const unsigned first = 32 * team * sector + member;
        const unsigned listed = (max(job.holder_count, first) - first + team - 1) / team;

        // Past the list's end, loading any row and dropping it is cheaper than not loading.
        std::uint32_t square[32];
#pragma unroll
        for (unsigned bit = 0; bit < 32; ++bit) {
            const unsigned row = bit < listed ? holders[first + bit * team] : 0;
            square[bit] = __ldg(&words[row * row_words + column]);
        }
        transpose(square);
        const std::uint32_t listed_bits = listed < 32 ? (1U << listed) - 1 : ~0U;
        std::byte* bitmaps = tile + ProjectedTile::offset(32 * row_word);
#pragma unroll
        for (unsigned bit = 0; bit < 32; ++bit) {
            auto* bitmap = reinterpret_cast<std::uint32_t*>(bitmaps + ProjectedTile::offset(bit));
            bitmap[sector * team + member] = square[bit] & listed_bits;
        }
    }
}

/// Each warp takes an equal share of the job's patterns.
__device__ inline void count_batch(DeviceRows patterns, const ProjectedTile& tile,
                                   const Groups& groups, const Job& job) {
    const unsigned warp = threadIdx.x / warp_size;
    const unsigned end = job.first_slot + job.slots * (warp + 1) / warps_per_block;
    for (unsigned first = job.first_slot + job.slots * warp / warps_per_block; first < end;
         first += warp_size) {
        count_run(patterns, tile, groups, first, end);
    }
}

/// The next job is taken and its holders are listed early, so that other warps' work hides the
/// round trips to memory.
static __global__ void __launch_bounds__(threads_per_block, 1)
    count_in_projections(DeviceRows patterns, DeviceRows transactions, Bitmaps bitmaps,
                         Groups groups, Plan plan) {
    extern __shared__ uint4 tile_quads[];
    __shared__ Desk desk;
    auto* const tile = reinterpret_cast<std::byte*>(tile_quads);
    const bool takes_jobs = threadIdx.x == threads_per_block - 1;  // It has the least to project.
    if (takes_jobs) {
        desk.queue = {};
        desk.jobs[0] = desk.queue.take(plan);
    }
    __syncthreads();
    list_holders(bitmaps, desk.jobs[0], desk.holders);
    for (unsigned turn = 0; desk.jobs[turn].slots > 0; turn ^= 1) {
        __syncthreads();
        const Job& job = desk.jobs[turn];
        Job& next = desk.jobs[turn ^ 1];
        if (takes_jobs) {
            next = desk.queue.take(plan);
        }
        if (job.holder_count > 0) {
            project(transactions, job, desk.holders, tile);
        }
        __syncthreads();
        if (job.holder_count > 0) {
            count_batch(patterns, ProjectedTile(tile), groups, job);
        }
        list_holders(bitmaps, next, desk.holders);
    }
}

/// Counting with projections, and the scratch that it takes.
class Projected {
public:
    Projected(Carver& scratch, std::size_t patterns, std::size_t transactions,
              std::size_t row_bytes)
        : vertical_(scratch, patterns, transactions, row_bytes),
          groups_(scratch, patterns, 8 * row_bytes * 8 * row_bytes, 1),
          plan_(scratch, vertical_.bitmaps) {}

    /// Whether rows are whole words, and a tile of all items fits this device's shared memory.
    static bool fits(std::size_t row_bytes) {
        return row_bytes % 4 == 0 && ProjectedTile::offset(8 * row_bytes) + sizeof(Desk) <=
                                         device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    }

    /// There must be at least one pattern and one transaction, and fewer than 2^31 words of them.
    void add_supports(DeviceRows patterns, DeviceRows transactions,
                      DeviceSpan<support_t> supports) const {
        const Bitmaps& bitmaps = vertical_.bitmaps;
        vertical_.fill(patterns, transactions, supports);
        fill_bytes(plan_.tally, 0);
        group_by_prefix(vertical_, groups_, [&] {
            plan_jobs<<<bitmaps.item_count, threads_per_block>>>(bitmaps, groups_, plan_);
        });

        const unsigned tile_bytes = ProjectedTile::offset(bitmaps.item_count);
        check_cuda(cudaFuncSetAttribute(count_in_projections,
                                        cudaFuncAttributeMaxDynamicSharedMemorySize, tile_bytes));
        const std::size_t blocks = device_attribute(cudaDevAttrMultiProcessorCount);
        count_in_projections<<<blocks, threads_per_block, tile_bytes>>>(patterns, transactions,
                                                                        bitmaps, groups_, plan_);
        check_launch();
        finish_counting(patterns, bitmaps, groups_, supports);
    }

    [[nodiscard]] const Plan& plan() const { return plan_; }

private:
    Vertical vertical_;
    Groups groups_;
    Plan plan_;
};

}  // namespace strand::itemsets
