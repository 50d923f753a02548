/// \file
/// Times a submission against the target rung. docs/marking.md explains the method.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/check/trials.hpp"

namespace strand {

/// Why this machine cannot measure this assignment's speed, or nothing if it can.
std::optional<std::string> obstacle_to_timing(const Workshop& workshop);

/// Waits until nobody else on this machine is timing on the CPU, or on this GPU.
FileLock take_timing_lock(Backend backend);

/// Adds a case and a timing to `report` for each of `recipes`, until one fails. `own_input`, if
/// any, is timed too, and carries no marks.
void measure_speed(Workshop& workshop, Candidate& candidate, const std::vector<Recipe>& recipes,
                   const Trial* own_input, std::uint64_t seed, double budget_seconds,
                   Report& report);

/// The median time of some runs, with what else the last of them measured.
Effort effort_of(const std::vector<Attempt>& attempts, const PreparedInput& input);

}  // namespace strand
