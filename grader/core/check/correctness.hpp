/// \file
/// From a submission and the cases to their results in a report.
#pragma once

#include <functional>
#include <span>

#include "grader/core/check/trials.hpp"
#include "grader/support/resources.hpp"

namespace strand {

struct CorrectnessOptions {
    bool shrink = true;  ///< Look for a small input that shows the first failure, and save it.
    bool counts = true;  ///< Show the tallies beside the target rung's.
    bool shows_source = true;  ///< Show them beside the solution's lines too.
    /// See that `baseline`, if it is here, passes where the submission fails.
    bool tries_known_good = true;
    bool inspects = true;  ///< Look for ways in which it reaches into the driver or the tools.
    int parallel_runs = 2 * usable_cores();
    /// Take the closer looks at a case while the main build goes on. It pays with idle cores.
    bool overlaps = false;
    /// If set, and true of the main build's first failure, no closer look is taken.
    std::function<bool(const Attempt&)> is_conclusive = {};
};

/// Adds a result for every trial to `report`.
void check_correctness(Workshop& workshop, Candidate& candidate, std::span<const Trial> trials,
                       const CorrectnessOptions& options, Report& report);

}  // namespace strand
