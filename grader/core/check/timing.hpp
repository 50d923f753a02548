/// \file
/// Times a submission against the target rung. The manual's page on marking explains the method.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/check/trials.hpp"

namespace strand {

/// Why this machine cannot measure this assignment's speed, or nothing if it can.
std::optional<std::string> obstacle_to_timing(const Assignment& assignment, const Plan& plan);

/// What a timing may take. It then stops repeating.
struct TimingBudget {
    double seconds = 0;  ///< Without the waits for the device.
    double device_seconds = HUGE_VAL;
};

/// Adds a case and a timing to `report` for each of `recipes`, until one fails. `own_input`, if
/// any, is timed too, and carries no marks.
void measure_speed(Workshop& workshop, Candidate& candidate, const std::vector<TimedCase>& recipes,
                   const Trial* own_input, std::uint64_t seed, TimingBudget budget, Report& report);

/// The median time of some runs, with what else the last of them measured.
Effort effort_of(const std::vector<Attempt>& attempts, const PreparedInput& input);

}  // namespace strand
