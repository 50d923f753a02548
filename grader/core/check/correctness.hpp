/// \file
/// Runs a submission on the cases: first plainly, then under whatever finds hidden faults.
#pragma once

#include <span>
#include <vector>

#include "grader/core/check/trials.hpp"

namespace strand {

struct CorrectnessOptions {
    bool shrink = true;  ///< Look for a small input that shows the first failure, and save it.
    bool counts = true;  ///< Show the simulator's counts beside the target rung's.
    int parallel_runs = 2 * available_cores();
};

/// Every flavour that check_correctness() needs, the main one first.
std::vector<Flavour> flavours_to_check(const Workshop& workshop);

/// Adds a result for every trial to `report`.
void check_correctness(Workshop& workshop, Candidate& candidate, std::span<const Trial> trials,
                       const CorrectnessOptions& options, Report& report);

}  // namespace strand
