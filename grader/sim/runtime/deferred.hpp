/// \file
/// Findings that wait for the end of their launch, when it is known whether they are faults in
/// their own right, consequences of another, or harmless.
#pragma once

#include <set>
#include <tuple>

#include "grader/sim/runtime/unwritten.hpp"

namespace strand::sim {

enum class Topic {
    bad_address,
    race,
    same_value,
    lost_update,
    skipped_barrier,
    early_return,
    split_barrier,
    absent_lane,
    conversion
};

/// It stands unless `*excuse` is true by the end of the launch.
struct SuspectedRace {
    Report report;
    std::uint64_t region;  ///< Its serial: memory from the device's heap may be gone by the end.
    const bool* excuse;
};

struct Deferred {
    std::set<std::tuple<Topic, Address, Address>> seen;
    std::vector<SuspectedRace> races;
    std::vector<UnwrittenRead> reads;  ///< A race on the same region explains one.
    /// Barriers that some threads left early: notes, unless a result then lacks their share of
    /// shared memory.
    std::vector<Report> early_returns;
    bool has_barrier_fault = false;
};

/// Whether this is the first time in this launch. Asking is much cheaper than writing a report.
bool is_new_in_launch(Topic topic, Address place, Address other_place = 0);

/// A broken barrier explains every race and uninitialised read of its launch.
void submit_barrier_fault(const Report& report);

/// Decides and submits all that waits. Call it when a launch or a copy ends.
void submit_deferred();

}  // namespace strand::sim
