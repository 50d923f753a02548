/// \file
/// Times a submission against the target rung. The manual's page on marking explains the method.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/check/trials.hpp"

namespace strand {

/// Why this machine cannot measure this assignment's speed, or nothing if it can.
std::optional<std::string> obstacle_to_timing(const Assignment& assignment, const Plan& plan);

/// Waits for a lock that all processes of this machine know by `name`.
FileLock take_machine_lock(const std::string& name,
                           FileLock::Mode mode = FileLock::Mode::exclusive);

/// Waits until nobody else on this machine is timing on the plan's device.
FileLock take_timing_lock(const Plan& plan);

/// Adds a case and a timing to `report` for each of `recipes`, until one fails. `own_input`, if
/// any, is timed too, and carries no marks.
void measure_speed(Workshop& workshop, Candidate& candidate, const std::vector<TimedCase>& recipes,
                   const Trial* own_input, std::uint64_t seed, double budget_seconds,
                   Report& report);

/// The median time of some runs, with what else the last of them measured.
Effort effort_of(const std::vector<Attempt>& attempts, const PreparedInput& input);

}  // namespace strand
