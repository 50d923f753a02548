/// \file
/// Turns a `baseline` rung into a skeleton. docs/writing-assignments.md shows the markers.
#pragma once

#include <string>

#include "grader/core/course/assignment.hpp"

namespace strand {

/// `baseline` with the TODOs after the first `solved_stages` replaced by their instructions.
/// Throws InputError for a marker that is unmatched or malformed, and for a stage with no TODO.
std::string make_skeleton(std::string_view baseline, const std::string& file_name, int stages,
                          int solved_stages = 0);

std::string make_skeleton(const Assignment& assignment, int solved_stages = 0);

}  // namespace strand
