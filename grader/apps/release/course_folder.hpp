/// \file
/// A course folder to work in, which uses this program and so builds no grader of its own.
#pragma once

#include <vector>

#include "grader/core/course/course.hpp"

namespace strand {

/// Copies `assignments` of `source` into `folder`, with their references if this user can read
/// them. `folder` is new, empty or a course already; no file in it is ever changed. Returns the
/// number of files added.
std::size_t lay_out_course(const Course& source, const std::vector<Assignment>& assignments,
                           const fs::path& folder);

}  // namespace strand
