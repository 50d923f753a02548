/// \file
/// The table of marks in a handout, which is written from `assignment.toml`.
#pragma once

#include <optional>
#include <string>

#include "grader/core/course/assignment.hpp"

namespace strand {

/// `handout` with its marks block written anew, or nothing if it has none. Throws InputError for
/// an unmatched marker.
std::optional<std::string> with_current_marks(const Assignment& assignment,
                                              std::string_view handout);

}  // namespace strand
