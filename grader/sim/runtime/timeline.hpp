/// \file
/// Logical time, and what the search for races remembers of the running launch.
#pragma once

#include <array>
#include <bit>
#include <unordered_map>
#include <vector>

#include "grader/sim/runtime/regions.hpp"

namespace strand::sim {

struct Turn {
    Time began;
    std::uint64_t block;
};

/// Up to when a block's accesses are visible to the whole device. It outlives the block.
struct Published {
    Time by_all = 0;
    std::vector<Time> by_thread;
};

/// Two accesses to one word that nothing orders.
struct Conflict {
    const Region* region;
    std::size_t word;
    Record earlier;
    Record later;
    std::array<unsigned char, 4> value{};  ///< What the word held before the later access.

    [[nodiscard]] unsigned bytes() const { return earlier.bytes & later.bytes; }
    [[nodiscard]] Address address() const { return address_of(data()) + std::countr_zero(bytes()); }
    [[nodiscard]] const unsigned char* data() const { return bytes_at(region->begin + word * 4); }
    /// The weaker and the stronger.
    [[nodiscard]] std::pair<Strength, Strength> strengths() const {
        return std::minmax<Strength>({earlier.strength, later.strength});
    }
};

struct Timeline {
    Time time = 1;
    Time work_began = 0;  ///< When the running kernel or copy began.
    Time horizon = 0;     ///< Everything before this is ordered before the running work.
    bool has_fences = false;
    std::vector<Turn> turns;
    std::unordered_map<std::uint64_t, Published> published;  ///< By block.
    /// Writes that race with a write, and are harmless if they turn out to store the same value.
    std::vector<Conflict> unsettled;
};

}  // namespace strand::sim
