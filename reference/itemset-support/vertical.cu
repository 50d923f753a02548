// Vertical bitmaps. The rows are turned into a bitmap for each item (see bitmaps.cuh).
// A warp then takes a pattern, ANDs the bitmaps of its items, and counts the bits that are left.

#include "api.hpp"
#include "bitmaps.cuh"
#include "counter.cuh"

namespace strand::itemsets {
namespace {

__device__ unsigned count_bits(const Holders& holders) {
    unsigned bits = 0;
    for (const uint4 quad : holders.quads) {
        bits += __popc(quad.x) + __popc(quad.y) + __popc(quad.z) + __popc(quad.w);
    }
    return bits;
}

__global__ void count_in_bitmaps(DeviceRows patterns, Vertical vertical,
                                 DeviceSpan<support_t> supports) {
    const std::size_t pattern = thread_number() / warp_size;
    if (pattern >= patterns.count) {
        return;
    }
    const ItemList list = vertical.lists[pattern];
    if (list.size == 0) {
        return;
    }
    const auto row = [&] { return patterns.row(pattern); };
    support_t support = 0;
    for (std::size_t index = 0; index < vertical.bitmaps.tile_count(); ++index) {
        const LaneTile tile(vertical.bitmaps, index);
        support += warp_sum(count_holders(tile, tile.holders_of_prefix(list), list, row,
                                          patterns.row_bytes, count_bits));
    }
    if (threadIdx.x % warp_size == 0) {
        supports[pattern] += support;
    }
}

}  // namespace

std::size_t scratch_bytes(std::size_t patterns, std::size_t transactions, std::size_t row_bytes) {
    Carver dry_run;
    const Vertical vertical(dry_run, patterns, transactions, row_bytes);
    return dry_run.used();
}

void add_supports(DeviceRows patterns, DeviceRows transactions, DeviceSpan<support_t> supports,
                  Scratch scratch) {
    if (patterns.count == 0 || transactions.count == 0) {
        return;
    }
    Carver carver(scratch);
    const Vertical vertical(carver, patterns.count, transactions.count, patterns.row_bytes);
    vertical.fill(patterns, transactions, supports);
    const std::size_t blocks = divide_up(patterns.count * warp_size, block_size);
    count_in_bitmaps<<<blocks, block_size>>>(patterns, vertical, supports);
    check_launch();
}

}  // namespace strand::itemsets
