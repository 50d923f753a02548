/// \file
/// Patterns grouped by their first two items, their *prefix*, and counted in tiles that stay in a
/// multiprocessor's L1 cache. resident.cu gives the reasons.
#pragma once

#include <algorithm>

#include "api.hpp"
#include "bitmaps.cuh"

namespace strand::itemsets {

constexpr unsigned warps_per_block = 32;
constexpr unsigned threads_per_block = warps_per_block * warp_size;
constexpr unsigned least_jobs_per_block = 8;

__device__ inline std::uint32_t prefix_of(const ItemList& list) {
    return list.items[0] | std::uint32_t{list.items[1]} << 16;
}

// ---- Grouping: a counting sort by prefix, in which the order of the groups does not matter ----

struct Groups {
    Groups(Carver& scratch, std::size_t patterns, std::size_t bucket_count, std::size_t stride)
        : stride(stride),
          buckets(scratch.take<unsigned>(bucket_count + 1)),
          lists(scratch.take<ItemList>(patterns)),
          owners(scratch.take<unsigned>(patterns)),
          counts(scratch.take<support_t>(patterns)) {}

    /// Prefixes that share a bucket are mixed up, which costs time but is never wrong.
    __device__ unsigned& bucket_of(const ItemList& list, std::size_t item_count) const {
        return buckets[(list.items[0] * item_count + list.items[1]) * stride % (buckets.size - 1)];
    }

    __device__ unsigned& slots_taken() const { return buckets[buckets.size - 1]; }

    std::size_t stride;            ///< How many buckets lie between one prefix's and the next's.
    DeviceSpan<unsigned> buckets;  ///< First each bucket's size, later its next free slot.
    DeviceSpan<ItemList> lists;    ///< Group by group.
    DeviceSpan<unsigned> owners;   ///< The pattern of each list.
    DeviceSpan<support_t> counts;  ///< The support of each list.
};

static __global__ void measure_groups(Vertical vertical, Groups groups) {
    if (const std::size_t pattern = thread_number(); pattern < vertical.lists.size) {
        atomicAdd(&groups.bucket_of(vertical.lists[pattern], vertical.bitmaps.item_count), 1);
    }
}

static __global__ void place_groups(Groups groups) {
    const std::size_t bucket = thread_number();
    if (bucket < groups.lists.size && groups.buckets[bucket] > 0) {
        groups.buckets[bucket] = atomicAdd(&groups.slots_taken(), groups.buckets[bucket]);
    }
}

static __global__ void fill_groups(Vertical vertical, Groups groups) {
    if (const std::size_t pattern = thread_number(); pattern < vertical.lists.size) {
        const ItemList list = vertical.lists[pattern];
        const unsigned slot = atomicAdd(&groups.bucket_of(list, vertical.bitmaps.item_count), 1);
        groups.lists[slot] = list;
        groups.owners[slot] = pattern;
        groups.counts[slot] = 0;
    }
}

/// `place` launches the kernel that turns the buckets' sizes into their first slots.
template <class Place>
void group_by_prefix(const Vertical& vertical, const Groups& groups, Place place) {
    const std::size_t blocks = divide_up(groups.lists.size, block_size);
    fill_bytes(groups.buckets, 0);
    measure_groups<<<blocks, block_size>>>(vertical, groups);
    check_launch();
    place();
    check_launch();
    fill_groups<<<blocks, block_size>>>(vertical, groups);
    check_launch();
}

// ---- Counting ----

/// __popc runs at a quarter of the rate of logic. So three words are first added bit by bit, as in
/// a carry-save adder, and only the carries are counted at once.
__device__ inline unsigned count_bits(const Holders& holders) {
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
/// i-th, so that all 32 are added to memory together, and side by side. No run passes `last_end`.
template <class Tile>
__device__ void count_run(DeviceRows patterns, const Tile& tile, const Groups& groups,
                          unsigned first, unsigned last_end) {
    const unsigned end = min(first + warp_size, last_end);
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
        const unsigned count = warp_sum(
            count_holders(tile, prefix_holders, list, row, patterns.row_bytes, count_bits));
        kept = slot == mine ? count : kept;
    }
    if (keeps_a_count && kept > 0) {
        atomicAdd(&groups.counts[mine], support_t{kept});
    }
}

/// A job is one run in one tile. Jobs are numbered tile by tile, and each block takes an equal
/// stretch of them, so it changes tile as seldom as it can. A thread has only 64 registers here,
/// which is why all that outlives a run has 32 bits.
static __global__ void __launch_bounds__(threads_per_block, 1)
    count_in_resident_tiles(DeviceRows patterns, Bitmaps bitmaps, Groups groups) {
    const unsigned slots = groups.slots_taken();
    if (slots == 0) {
        return;
    }
    const unsigned runs_per_tile = divide_up(slots, warp_size);
    const std::size_t jobs = runs_per_tile * bitmaps.tile_count();
    const std::size_t begin = jobs * blockIdx.x / gridDim.x + threadIdx.x / warp_size;
    const std::size_t end = jobs * (blockIdx.x + 1) / gridDim.x;
    unsigned tile = begin / runs_per_tile;
    unsigned run = begin % runs_per_tile;
    for (unsigned left = begin < end ? divide_up(end - begin, warps_per_block) : 0; left > 0;
         --left) {
        count_run(patterns, LaneTile(bitmaps, tile), groups, run * warp_size, slots);
        for (run += warps_per_block; run >= runs_per_tile; run -= runs_per_tile) {
            ++tile;
        }
    }
}

static __global__ void add_to_owners(Groups groups, DeviceSpan<support_t> supports) {
    if (const std::size_t slot = thread_number(); slot < groups.counts.size) {
        supports[groups.owners[slot]] += groups.counts[slot];
    }
}

inline std::size_t device_attribute(cudaDeviceAttr attribute) {
    int device = 0;
    int value = 0;
    check_cuda(cudaGetDevice(&device));
    check_cuda(cudaDeviceGetAttribute(&value, attribute, device));
    return value;
}

/// Counts the patterns in the slots that are taken, and adds all slots' counts to `supports`.
inline void finish_counting(DeviceRows patterns, const Bitmaps& bitmaps, const Groups& groups,
                            DeviceSpan<support_t> supports) {
    const std::size_t most_jobs = divide_up(patterns.count, warp_size) * bitmaps.tile_count();
    const std::size_t blocks = std::min(device_attribute(cudaDevAttrMultiProcessorCount),
                                        divide_up(most_jobs, least_jobs_per_block));
    count_in_resident_tiles<<<blocks, threads_per_block>>>(patterns, bitmaps, groups);
    check_launch();
    add_to_owners<<<divide_up(patterns.count, block_size), block_size>>>(groups, supports);
    check_launch();
}

/// Counting in resident tiles, and the scratch that it takes.
class Resident {
public:
    Resident(Carver& scratch, std::size_t patterns, std::size_t transactions, std::size_t row_bytes)
        : vertical_(scratch, patterns, transactions, row_bytes),
          groups_(scratch, patterns, patterns, scattering_prime) {}

    /// There must be at least one pattern and one transaction.
    void add_supports(DeviceRows patterns, DeviceRows transactions,
                      DeviceSpan<support_t> supports) const {
        vertical_.fill(patterns, transactions, supports);
        group_by_prefix(vertical_, groups_, [&] {
            place_groups<<<divide_up(patterns.count, block_size), block_size>>>(groups_);
        });
        finish_counting(patterns, vertical_.bitmaps, groups_, supports);
    }

private:
    /// Patterns that start with low items tend to be long. This spreads them over all blocks' work.
    static constexpr std::size_t scattering_prime = 2'654'435'761;

    Vertical vertical_;
    Groups groups_;
};

}  // namespace strand::itemsets
