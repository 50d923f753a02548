/// \file
/// Stage 2 is checked by drills: each uses one container and reports what it saw.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "alignment.hpp"

namespace strand::aligner {

enum class Container : std::uint8_t { hit_queues, pool, index, active_reads };

/// A drill of `count` threads, with the pool, pairing and `max_hits_per_read` of `options`.
struct Drill {
    Container container = Container::hit_queues;
    std::uint32_t count = 0;
};

/// Named lists of numbers. What may come in any order is sorted.
using DrillReport = std::map<std::string, std::vector<std::uint32_t>>;

/// The made-up number that a drill stores for item `item` in column or link `field`.
STRAND_HOST_DEVICE constexpr std::uint32_t drill_value(std::uint32_t field, std::uint32_t item) {
    return 10'000 * (field + 1) + item;
}

/// How many hits a drill links to this read, or for how many rounds it keeps it active.
STRAND_HOST_DEVICE constexpr std::uint32_t drill_share(std::uint32_t read, std::uint32_t most) {
    return (read + read / 3 + 1) % (most + 1);
}

inline constexpr std::uint32_t drill_rounds = 4;

/// drill_runner.cuh defines it inside the solution's file, because a kernel can call only device
/// code of its own file.
DrillReport run_drill(const Drill& drill, const Options& options);

}  // namespace strand::aligner
