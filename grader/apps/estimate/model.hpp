/// \file
/// How long some work takes on a card, and why. docs/developers/estimate.md has the reasoning.
#pragma once

#include <array>

#include "grader/apps/estimate/card.hpp"
#include "grader/apps/estimate/work.hpp"

namespace strand::estimate {

/// What holds a part up the most.
enum class Bound {
    idle,
    dram,
    uncoalesced,
    conflicts,
    loads,
    local,
    arithmetic,
    divergence,
    atomics,
    library,
    launches,
    copies,
    allocations,
    host
};

/// For reports, and for the hints of `assignment.toml`.
inline constexpr std::array bound_names = {
    "idle card",    "DRAM",       "uncoalesced access", "bank conflicts", "loads",
    "local memory", "arithmetic", "divergence",         "atomics",        "library",
    "launches",     "copies",     "allocations",        "host code"};

inline const char* name_of(Bound bound) {
    return bound_names.at(static_cast<std::size_t>(bound));
}

struct Cost {
    double seconds = 0;
    Bound bound = Bound::launches;
    double dram_bytes = 0;
    double busy_warps = 0;  ///< On the whole card, on average.
};

struct Model {
    Card card;
    Fit fit;

    [[nodiscard]] Cost cost_of(const Part& part) const;
    [[nodiscard]] double seconds_for(const Work& work) const;
    /// How many warps the card holds at once.
    [[nodiscard]] double warps() const { return card.processors * card.warps_per_processor; }
    /// The factor by which the ratio of these two may be off.
    [[nodiscard]] double spread_for(const Work& own, const Work& target) const;
};

}  // namespace strand::estimate
