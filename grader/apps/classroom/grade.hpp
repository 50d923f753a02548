/// \file
/// From a platform's download to the files that it takes back. docs/instructors/grading.md is the
/// manual.
#pragma once

#include <string>
#include <vector>

#include "grader/core/course/course.hpp"

namespace strand::classroom {

/// The options of `strand grade`.
struct GradeOptions {
    std::string submissions;
    std::string out;
    std::string roster;
    std::string column;
    std::string times;
    std::string backend = "auto";
    std::vector<std::string> only;
    std::vector<std::string> gpus;
    int jobs = 0;  ///< 0 is as many as the cores and the memory allow.
    bool no_timing = false;
    bool practice = false;
    bool slurm = false;
    bool allow_no_isolation = false;
};

/// Grades a class, and prints a summary. Returns whether everyone who was to be checked has a
/// result. Throws InputError before any checking if a file or an option is wrong.
bool grade(const Course& course, const Assignment& assignment, const GradeOptions& options);

}  // namespace strand::classroom
