/// \file
/// From a platform's download to the files that it takes back. docs/grading.md is the manual.
#pragma once

#include "grader/apps/classroom/grade_options.hpp"
#include "grader/core/course/course.hpp"

namespace strand::classroom {

/// Grades a class, and prints a summary. Returns whether everyone who was to be checked has a
/// result. Throws InputError before any checking if a file or an option is wrong.
bool grade(const Course& course, const Assignment& assignment, const GradeOptions& options);

}  // namespace strand::classroom
