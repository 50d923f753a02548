// Stages 1 and 2, which are the same in every rung above `baseline`.
#pragma once

#include <cstdint>

#include "api.hpp"
#include "drill_runner.cuh"
#include "rounds.cuh"

namespace strand::aligner {

static __global__ void count_aligned(DeviceSpan<int> best, int threshold, std::uint32_t* total) {
    const std::uint32_t read = thread_index();
    count_by_block(total, read < best.size && best[read] >= threshold);
}

// NOLINTNEXTLINE(misc-definitions-in-headers): the driver links to it, and a rung is one file.
std::uint32_t find_best_scores(DeviceSpan<const std::uint32_t> string_ids,
                               DeviceSpan<const int> scores, int threshold, DeviceSpan<int> best) {
    DeviceCounter aligned;
    for_each(best.size, [=] __device__(std::uint32_t read) { best[read] = no_score; });
    for_each(scores.size, [=] __device__(std::uint32_t entry) {
        atomicMax(&best[string_ids[entry] / 2], scores[entry]);
    });
    launch(count_aligned, best.size, best, threshold, aligned.address());
    return aligned.read();
}

}  // namespace strand::aligner
