/// \file
/// Findings that wait for the end of their launch, when it is known whether they are faults in
/// their own right, consequences of another, or harmless.
#pragma once

#include <map>
#include <set>
#include <tuple>

#include "grader/sim/runtime/regions.hpp"

namespace strand::sim {

enum class Topic {
    bad_address,
    uninitialized,
    race,
    same_value,
    skipped_barrier,
    early_return,
    split_barrier,
    absent_lane,
    conversion
};

struct Waiting {
    Report report;
    std::uint64_t region;  ///< Its serial: memory from the device's heap may be gone by the end.
    bool is_shared;
    const bool* excuse;
};

struct Deferred {
    std::set<std::tuple<Topic, Address, Address>> seen;
    std::map<Topic, std::vector<Waiting>> waiting;
    bool has_barrier_fault = false;
};

/// Whether this is the first time in this launch. Asking is much cheaper than writing a report.
bool is_new_in_launch(Topic topic, Address place, Address other_place = 0);

/// Keeps a finding until submit_deferred(). Three topics wait:
/// - a read of uninitialised memory, which a race on the same `region` would explain;
/// - a race, unless `*excuse` is true by the end of the launch;
/// - a barrier that some threads left early: a note, unless shared memory then lacks their share.
void defer(Topic topic, Report report, const Region& region = {}, const bool* excuse = nullptr);

/// A broken barrier explains every race and uninitialised read of its launch.
void submit_barrier_fault(const Report& report);

/// Decides and submits all that waits. Call it when a launch or a copy ends.
void submit_deferred();

}  // namespace strand::sim
