/// \file
/// Which pivots tuned.cu projects on, and how that work is cut into jobs.
///
/// For each pivot, the transactions are cut into *stretches* that have at most a tile of its
/// holders, and its patterns into *batches*. A job is one batch in one stretch.
#pragma once

#include <cub/block/block_scan.cuh>

#include "resident.cuh"

namespace strand::itemsets {

constexpr unsigned tile_rows = 32 * Bitmaps::tile_words;
constexpr unsigned quad_rows = 128;
constexpr unsigned batch_size = 4096;

/// Projecting a tile takes about as long as counting this many patterns in it, on an H100.
constexpr std::size_t projection_cost = 700;

struct alignas(16) Pivot {
    unsigned first_slot;
    unsigned end_slot;
    unsigned stretches;
    unsigned batches;  ///< 0 if the pivot is not projected on.
};

struct Plan {
    /// A cut falls at the end of a quad, up to a quad's worth of holders after it was due.
    static constexpr unsigned holders_between_cuts = tile_rows - quad_rows;

    Plan(Carver& scratch, const Bitmaps& bitmaps)
        : cuts_per_pivot(32 * bitmaps.word_count / holders_between_cuts + 2),
          cuts(scratch.take<unsigned>(bitmaps.item_count * cuts_per_pivot)),
          pivots(scratch.take<Pivot>(bitmaps.item_count)),
          tally(scratch.take<unsigned>(2)) {}

    /// The word of the bitmaps at which a stretch starts. One more follows the last stretch.
    __device__ unsigned& cut(unsigned pivot, unsigned stretch) const {
        return cuts[pivot * cuts_per_pivot + stretch];
    }

    __device__ unsigned& slots_taken() const { return tally[0]; }
    __device__ unsigned& jobs_taken() const { return tally[1]; }

    std::size_t cuts_per_pivot;
    DeviceSpan<unsigned> cuts;
    DeviceSpan<Pivot> pivots;
    DeviceSpan<unsigned> tally;  ///< Starts at 0.
};

using BlockScan = cub::BlockScan<unsigned, threads_per_block, cub::BLOCK_SCAN_WARP_SCANS>;

/// A block cuts the transactions for one pivot. Returns the number of stretches.
__device__ inline unsigned cut_stretches(const Bitmaps& bitmaps, const Plan& plan, unsigned pivot) {
    // Counting a few holders in even an empty quad keeps a stretch's row numbers within 16 bits.
    const auto weight = [&](unsigned word) {
        const uint4 quad = *reinterpret_cast<const uint4*>(&bitmaps.word(pivot, word));
        const unsigned holders = __popc(quad.x) + __popc(quad.y) + __popc(quad.z) + __popc(quad.w);
        return max(holders, tile_rows * quad_rows >> 16);
    };
    const unsigned word_count = bitmaps.word_count;
    const unsigned share = 4 * divide_up(word_count / 4, threads_per_block);
    const unsigned first = threadIdx.x * share;
    const unsigned end = min(first + share, word_count);
    unsigned mine = 0;
    for (unsigned word = first; word < end; word += 4) {
        mine += weight(word);
    }

    __shared__ BlockScan::TempStorage storage;
    unsigned before = 0;
    unsigned total = 0;
    BlockScan(storage).ExclusiveSum(mine, before, total);
    const unsigned last_cut = (before + mine) / Plan::holders_between_cuts;
    unsigned cut = before / Plan::holders_between_cuts + 1;
    for (unsigned word = first; cut <= last_cut; word += 4) {
        before += weight(word);
        if (before >= cut * Plan::holders_between_cuts) {
            plan.cut(pivot, cut++) = word + 4;
        }
    }
    const unsigned stretches = total / Plan::holders_between_cuts + 1;
    if (threadIdx.x == 0) {
        plan.cut(pivot, 0) = 0;
        plan.cut(pivot, stretches) = word_count;
    }
    return stretches;
}

/// A block for each pivot, which also does the work of place_groups(). The groups of projected
/// pivots take slots from the end, and leave the start to count_in_resident_tiles().
/// There must be a bucket for each prefix, and no more items than a block has threads.
static __global__ void __launch_bounds__(threads_per_block)
    plan_jobs(Bitmaps bitmaps, Groups groups, Plan plan) {
    const unsigned pivot = blockIdx.x;
    const unsigned stretches = cut_stretches(bitmaps, plan, pivot);

    __shared__ BlockScan::TempStorage storage;
    __shared__ unsigned first_slot;
    const bool has_bucket = threadIdx.x < bitmaps.item_count;
    const std::size_t bucket = pivot * bitmaps.item_count + threadIdx.x;
    unsigned before = 0;
    unsigned patterns = 0;
    BlockScan(storage).ExclusiveSum(has_bucket ? groups.buckets[bucket] : 0, before, patterns);
    if (threadIdx.x == 0) {
        const unsigned batches = divide_up(patterns, batch_size);
        const bool pays =
            stretches * (batches * projection_cost + patterns) < bitmaps.tile_count() * patterns;
        first_slot = pays ? groups.lists.size - patterns - atomicAdd(&plan.slots_taken(), patterns)
                          : atomicAdd(&groups.slots_taken(), patterns);
        plan.pivots[pivot] = {first_slot, first_slot + patterns, stretches, pays ? batches : 0};
    }
    __syncthreads();
    if (has_bucket) {
        groups.buckets[bucket] = first_slot + before;
    }
}

struct Job {
    unsigned pivot;
    unsigned first_word;
    unsigned words;
    unsigned first_slot;
    unsigned slots;         ///< 0 once no job is left.
    unsigned holder_count;  ///< 0 until the holders are listed.
};

/// A block's place among the jobs, which go out pivot by pivot. Low pivots have the most patterns,
/// so the short jobs come last.
struct JobQueue {
    __device__ Job take(const Plan& plan) {
        const unsigned ticket = atomicAdd(&plan.jobs_taken(), 1);
        for (; pivot < plan.pivots.size; ++pivot) {
            const auto [first_slot, end_slot, stretches, batches] = plan.pivots[pivot];
            if (const unsigned job = ticket - earlier_jobs; job < stretches * batches) {
                const unsigned first_word = plan.cut(pivot, job % stretches);
                const unsigned words = plan.cut(pivot, job % stretches + 1) - first_word;
                const unsigned slot = first_slot + job / stretches * batch_size;
                const unsigned left = end_slot - slot;
                return {pivot, first_word, words, slot, left < batch_size ? left : batch_size, 0};
            }
            earlier_jobs += stretches * batches;
        }
        return {};
    }

    unsigned pivot;
    unsigned earlier_jobs;
};

}  // namespace strand::itemsets
