/// \file
/// From a platform's download to the files that it takes back. docs/instructors/grading.md is the
/// manual.
#pragma once

#include "grader/apps/classroom/options.hpp"
#include "grader/core/course/course.hpp"

namespace strand::classroom {

/// Grades a class, and prints a summary. Returns whether everyone who was to be checked has a
/// result. Throws InputError before any checking if a file or an option is wrong, and
/// after it if the instructor has yet to ask for, or to look at, a regrade.
bool grade(const Course& course, const Assignment& assignment, const GradeOptions& options);

}  // namespace strand::classroom
