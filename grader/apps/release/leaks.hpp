/// \file
/// Looks through what students are about to get for answers and secrets.
#pragma once

#include <string>
#include <vector>

#include "grader/core/course/course.hpp"
#include "grader/core/course/sources.hpp"

namespace strand {

struct Leak {
    fs::path file;
    int line = 0;
    std::string what;  ///< Such as "repeats reference/NAME/baseline.cpp:12".
};

/// Every place in `files` that repeats code of a TODO or SOLUTION region of any assignment, or
/// holds the secret seed. The other rungs may share code with the grader, drivers, judges and
/// skeletons, so they are looked for only in the remaining files.
std::vector<Leak> find_leaks(const Course& course, const FileSet& files);

}  // namespace strand
