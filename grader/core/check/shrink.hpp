/// \file
/// Makes a failure small, and keeps it so that it can be run again.
#pragma once

#include "grader/core/check/trials.hpp"

namespace strand {

/// Looks for a smaller input on which `session` fails as it did on `trial`, for about `seconds`,
/// and saves the smallest.
Example find_example(Workshop& workshop, const Submission& submission, Session& session,
                     const Trial& trial, RunOrder order, const Diagnosis& failure,
                     double seconds = 1);

/// What to type in the current folder to check `submission`.
std::string command_to_check(const Assignment& assignment, const Submission& submission);

/// A case that find_example() saved. Throws InputError if it is not one of this assignment's.
Trial load_saved_trial(Workshop& workshop, const fs::path& file);

}  // namespace strand
