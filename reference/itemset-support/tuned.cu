// Vertical bitmaps, read as seldom and from as near as possible. vertical.cu waits for the L2
// cache, so this rung keeps the same loads closer:
//
// - In L1. One block fills a multiprocessor and stays with one tile while thousands of patterns
//   pass. With up to about 150 items the whole tile then sits in that multiprocessor's L1 cache,
//   which is as fast as shared memory. With more, the same code falls back on L2.
// - In registers. Patterns are grouped by their first two items, their *prefix*, and a warp keeps
//   the AND of those two for as long as the prefix lasts.

#include <algorithm>

#include "api.hpp"
#include "bitmaps.cuh"
#include "counter.cuh"

namespace strand::itemsets {
namespace {

constexpr unsigned warps_per_block = 32;
constexpr unsigned threads_per_block = warps_per_block * warp_size;
constexpr unsigned least_jobs_per_block = 8;

__device__ std::uint32_t prefix_of(const ItemList& list) {
    return list.items[0] | std::uint32_t{list.items[1]} << 16;
}

// ---- Grouping: a counting sort by prefix, in which the order of the groups does not matter ----

struct Groups {
    Groups(Carver& scratch, std::size_t patterns)
        : buckets(scratch.take<unsigned>(patterns + 1)),
          lists(scratch.take<ItemList>(patterns)),
          owners(scratch.take<unsigned>(patterns)),
          counts(scratch.take<support_t>(patterns)) {}

    /// Prefixes that share a bucket are mixed up, which costs time but is never wrong. Patterns
    /// that start with low items tend to be long, so a prime scatters them over all blocks' work.
    __device__ unsigned& bucket_of(const ItemList& list, std::size_t item_count) const {
        constexpr std::size_t prime = 2'654'435'761;
        return buckets[(list.items[0] * item_count + list.items[1]) * prime % lists.size];
    }

    __device__ unsigned& slots_taken() const { return buckets[lists.size]; }

    DeviceSpan<unsigned> buckets;  ///< First each bucket's size, later its next free slot.
    DeviceSpan<ItemList> lists;    ///< Group by group.
    DeviceSpan<unsigned> owners;   ///< The pattern of each list.
    DeviceSpan<support_t> counts;  ///< The support of each list.
};

__global__ void measure_groups(Vertical vertical, Groups groups) {
    if (const std::size_t pattern = thread_number(); pattern < vertical.lists.size) {
        atomicAdd(&groups.bucket_of(vertical.lists[pattern], vertical.bitmaps.item_count), 1);
    }
}

__global__ void place_groups(Groups groups) {
    const std::size_t bucket = thread_number();
    if (bucket < groups.lists.size && groups.buckets[bucket] > 0) {
        groups.buckets[bucket] = atomicAdd(&groups.slots_taken(), groups.buckets[bucket]);
    }
}

__global__ void fill_groups(Vertical vertical, Groups groups) {
    if (const std::size_t pattern = thread_number(); pattern < vertical.lists.size) {
        const ItemList list = vertical.lists[pattern];
        const unsigned slot = atomicAdd(&groups.bucket_of(list, vertical.bitmaps.item_count), 1);
        groups.lists[slot] = list;
        groups.owners[slot] = pattern;
        groups.counts[slot] = 0;
    }
}

void group_by_prefix(const Vertical& vertical, const Groups& groups) {
    const std::size_t blocks = divide_up(groups.lists.size, block_size);
    fill_bytes(groups.buckets, 0);
    measure_groups<<<blocks, block_size>>>(vertical, groups);
    check_launch();
    place_groups<<<blocks, block_size>>>(groups);
    check_launch();
    fill_groups<<<blocks, block_size>>>(vertical, groups);
    check_launch();
}

// ---- Counting ----

/// __popc runs at a quarter of the rate of logic. So three words are first added bit by bit, as in
/// a carry-save adder, and only the carries are counted at once.
__device__ unsigned count_bits(const Holders& holders) {
    std::uint32_t ones = holders.quads[0].x;
    unsigned twos = 0;
    const auto add = [&](std::uint32_t left, std::uint32_t right) {
        twos += __popc((ones & left) | (ones & right) | (left & right));
        ones ^= left ^ right;
    };
    add(holders.quads[0].z, holders.quads[0].w);
#pragma unroll
    for (unsigned part = 1; part < quads_per_lane; ++part) {
        add(holders.quads[part].x, holders.quads[part].y);
        add(holders.quads[part].z, holders.quads[part].w);
    }
    return 2 * twos + __popc(ones) + __popc(holders.quads[0].y);
}

/// One warp counts a *run* of up to 32 grouped patterns in one tile. Lane i keeps the count of the
/// i-th, so that all 32 are added to memory together, and side by side.
__device__ void count_run(DeviceRows patterns, const LaneTile& tile, const Groups& groups,
                          unsigned first) {
    const unsigned end = min(first + warp_size, static_cast<unsigned>(patterns.count));
    const unsigned mine = first + threadIdx.x % warp_size;

    // Looking at all lanes' lists now also brings them into the cache for the loop.
    const bool keeps_a_count = mine < end && groups.lists[mine].size > 0;
    unsigned kept = 0;
    std::uint32_t prefix = ~prefix_of(groups.lists[first]);
    Holders prefix_holders{};
    for (unsigned slot = first; slot < end; ++slot) {
        const ItemList list = groups.lists[slot];
        if (prefix_of(list) != prefix) {
            prefix = prefix_of(list);
            prefix_holders = tile.holders_of_prefix(list);
        }
        const auto row = [&] { return patterns.row(groups.owners[slot]); };
        const unsigned count =
            warp_sum(tile.count_holders(prefix_holders, list, row, patterns.row_bytes, count_bits));
        kept = slot == mine ? count : kept;
    }
    if (keeps_a_count && kept > 0) {
        atomicAdd(&groups.counts[mine], support_t{kept});
    }
}

/// A job is one run in one tile. Jobs are numbered tile by tile, and each block takes an equal
/// stretch of them, so it changes tile as seldom as it can. A thread has only 64 registers here,
/// which is why all that outlives a run has 32 bits.
__global__ void __launch_bounds__(threads_per_block, 1)
    count_in_resident_tiles(DeviceRows patterns, Bitmaps bitmaps, Groups groups,
                            unsigned runs_per_tile) {
    const std::size_t jobs = runs_per_tile * bitmaps.tile_count();
    const std::size_t begin = jobs * blockIdx.x / gridDim.x + threadIdx.x / warp_size;
    const std::size_t end = jobs * (blockIdx.x + 1) / gridDim.x;
    unsigned tile = begin / runs_per_tile;
    unsigned run = begin % runs_per_tile;
    for (unsigned left = begin < end ? divide_up(end - begin, warps_per_block) : 0; left > 0;
         --left) {
        count_run(patterns, LaneTile(bitmaps, tile), groups, run * warp_size);
        for (run += warps_per_block; run >= runs_per_tile; run -= runs_per_tile) {
            ++tile;
        }
    }
}

__global__ void add_to_owners(Groups groups, DeviceSpan<support_t> supports) {
    if (const std::size_t slot = thread_number(); slot < groups.counts.size) {
        supports[groups.owners[slot]] += groups.counts[slot];
    }
}

std::size_t multiprocessor_count() {
    int device = 0;
    int count = 0;
    check_cuda(cudaGetDevice(&device));
    check_cuda(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
    return count;
}

}  // namespace

std::size_t scratch_bytes(std::size_t patterns, std::size_t transactions, std::size_t row_bytes) {
    Carver dry_run;
    const Vertical vertical(dry_run, patterns, transactions, row_bytes);
    const Groups groups(dry_run, patterns);
    return dry_run.used();
}

void add_supports(DeviceRows patterns, DeviceRows transactions, DeviceSpan<support_t> supports,
                  Scratch scratch) {
    if (patterns.count == 0 || transactions.count == 0) {
        return;
    }
    Carver carver(scratch);
    const Vertical vertical(carver, patterns.count, transactions.count, patterns.row_bytes);
    const Groups groups(carver, patterns.count);
    vertical.fill(patterns, transactions, supports);
    group_by_prefix(vertical, groups);

    const std::size_t runs = divide_up(patterns.count, warp_size);
    const std::size_t jobs = runs * vertical.bitmaps.tile_count();
    const std::size_t blocks =
        std::min(multiprocessor_count(), divide_up(jobs, least_jobs_per_block));
    count_in_resident_tiles<<<blocks, threads_per_block>>>(patterns, vertical.bitmaps, groups,
                                                           runs);
    check_launch();
    add_to_owners<<<divide_up(patterns.count, block_size), block_size>>>(groups, supports);
    check_launch();
}

}  // namespace strand::itemsets
