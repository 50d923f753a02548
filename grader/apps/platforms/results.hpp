/// \file
/// The JSON files that the platforms read.
#pragma once

#include <string>

#include "grader/apps/platforms/feedback.hpp"

namespace strand::platforms {

enum class Platform { gradescope, prairielearn };

/// The platform's `results.json`. An open mark has no score anywhere in it.
std::string results_json(Platform platform, const Feedback& feedback);

/// A PrairieLearn question's `info.json`.
std::string question_json(const Assignment& assignment, const std::string& image, int seconds);

}  // namespace strand::platforms
