/// \file
/// Flags for a solution that may not have earned its marks. None of them changes a mark.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "grader/core/check/workshop.hpp"

namespace strand {

/// Makes the input of one repeat of a timed case.
using InputMaker = std::function<PreparedInput(int repeat)>;

/// Adds those that the report does not have yet.
void flag_doubts(const std::vector<std::string>& doubts, Report& report);

/// Flags signs that the solution worked outside the marked interval of `timing`, and a time that
/// the machine cannot reach on `input`. `theirs` are the target's runs, if there is one.
void flag_dodged_clock(const Plan& plan, const Timing& timing, const PreparedInput& input,
                       const std::vector<Attempt>& own, const std::vector<Attempt>& theirs,
                       Report& report);

/// Flags a time of less than half that of the ladder's top rung, where its source is at hand. That
/// rung runs only if the solution beat the target by so much, and only until it comes close.
void flag_if_far_ahead(Workshop& workshop, const Timing& timing, const InputMaker& make_input,
                       Report& report);

}  // namespace strand
