/// \file
/// A platform's autograder package: a student bundle of one assignment, and scripts to run it.
#pragma once

#include <string>
#include <vector>

#include "grader/apps/platforms/results.hpp"
#include "grader/apps/release/bundle.hpp"
#include "grader/core/course/course.hpp"

namespace strand::platforms {

struct ExportOptions {
    Platform platform = Platform::gradescope;
    int seconds = 600;   ///< The platform's time limit.
    int memory_mib = 0;  ///< The platform's memory limit; 0 for its default.
    std::string image = {};
    std::vector<std::string> allowed_quotes = {};
};

/// It holds no reference. Throws InputError as make_bundle() does.
Bundle make_autograder(const Course& course, const Assignment& assignment,
                       const ExportOptions& options);

}  // namespace strand::platforms
