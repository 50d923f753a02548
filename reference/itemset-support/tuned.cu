// Projection: only the transactions that hold a pattern's first item, its *pivot*, can hold the
// pattern. So a block lists a pivot's holders, turns just those rows into bitmaps, and counts all
// patterns of that pivot in them.
//
//     all         t0 t1 t2 t3 t4 t5           projected on a     t1 t4
//         a        0  1  0  0  1  0
//         b        1  1  0  1  0  0                  b            1  0
//         c        0  1  1  0  1  1                  c            1  1
//
// resident.cu already reads the L1 cache nearly as fast as it can be read. Here a pivot that a
// quarter of the transactions hold leaves a quarter to read. But each projected tile costs a
// transposition, so pivots with few patterns or many holders are counted as in resident.cu.

#include <algorithm>

#include "api.hpp"
#include "counter.cuh"
#include "projected.cuh"

namespace strand::itemsets {
namespace {

/// A smaller input does not repay the planning.
bool wants_projections(std::size_t patterns, std::size_t transactions, std::size_t row_bytes) {
    constexpr std::size_t least_patterns_per_item = 128;
    constexpr std::size_t least_tiles = 8;
    return patterns >= least_patterns_per_item * 8 * row_bytes &&
           transactions >= least_tiles * tile_rows && Projected::fits(row_bytes);
}

}  // namespace

std::size_t scratch_bytes(std::size_t patterns, std::size_t transactions, std::size_t row_bytes) {
    Carver for_resident;
    Carver for_projected;
    const Resident resident(for_resident, patterns, transactions, row_bytes);
    if (wants_projections(patterns, transactions, row_bytes)) {
        const Projected projected(for_projected, patterns, transactions, row_bytes);
    }
    return std::max(for_resident.used(), for_projected.used());
}

void add_supports(DeviceRows patterns, DeviceRows transactions, DeviceSpan<support_t> supports,
                  Scratch scratch) {
    if (patterns.count == 0 || transactions.count == 0) {
        return;
    }
    const std::size_t row_bytes = patterns.row_bytes;
    const bool has_32_bit_indices = transactions.count * row_bytes / 4 <= INT32_MAX;
    Carver carver(scratch);
    if (has_32_bit_indices && wants_projections(patterns.count, transactions.count, row_bytes)) {
        Projected(carver, patterns.count, transactions.count, row_bytes)
            .add_supports(patterns, transactions, supports);
    } else {
        Resident(carver, patterns.count, transactions.count, row_bytes)
            .add_supports(patterns, transactions, supports);
    }
}

}  // namespace strand::itemsets
