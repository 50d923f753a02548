// Vertical bitmaps, read as seldom and from as near as possible. vertical.cu waits for the L2
// cache, so this rung keeps the same loads closer:
//
// - In L1. One block fills a multiprocessor and stays with one tile while thousands of patterns
//   pass. With up to about 150 items the whole tile then sits in that multiprocessor's L1 cache,
//   which is as fast as shared memory. With more, the same code falls back on L2.
// - In registers. Patterns are grouped by their first two items, their *prefix*, and a warp keeps
//   the AND of those two for as long as the prefix lasts.

#include "resident.cuh"

#include "api.hpp"
#include "counter.cuh"

namespace strand::itemsets {

std::size_t scratch_bytes(std::size_t patterns, std::size_t transactions, std::size_t row_bytes) {
    Carver dry_run;
    const Resident resident(dry_run, patterns, transactions, row_bytes);
    return dry_run.used();
}

void add_supports(DeviceRows patterns, DeviceRows transactions, DeviceSpan<support_t> supports,
                  Scratch scratch) {
    if (patterns.count > 0 && transactions.count > 0) {
        Carver carver(scratch);
        Resident(carver, patterns.count, transactions.count, patterns.row_bytes)
            .add_supports(patterns, transactions, supports);
    }
}

}  // namespace strand::itemsets
