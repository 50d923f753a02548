/// \file
/// Which files of a course go to students. Whatever is not named here stays behind.
#pragma once

#include <functional>
#include <vector>

#include "grader/core/course/course.hpp"
#include "grader/core/course/sources.hpp"

namespace strand {

/// The Makefile of each of an assignment's three folders.
inline constexpr const char* one_line_makefile = "include ../../tools/assignment.mk\n";

/// The folder with Strand's own sources: the course's, or else the one that this program was
/// installed with or built in. Throws InputError if neither has them.
fs::path strand_sources(const Course& course);

/// The files below `folder` that are wanted, if it is there. All paths are from `root`.
FileSet read_tree(const fs::path& root, const fs::path& folder,
                  const std::function<bool(const fs::path&)>& is_wanted);

/// The sources of an assignment's driver, judge and peers, and all that they include, by their path
/// from the top of the course.
FileSet program_sources(const Assignment& assignment);

/// The grader without its tests, the students' pages of the manual, and for each of `assignments`
/// the handout, the driver, the judge and a skeleton made afresh.
FileSet allowed_files(const Course& course, const std::vector<Assignment>& assignments);

}  // namespace strand
