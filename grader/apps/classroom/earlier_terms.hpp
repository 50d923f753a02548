/// \file
/// The solutions of earlier terms, which `grade --earlier` compares a class with.
#pragma once

#include <string>
#include <vector>

#include "grader/core/course/assignment.hpp"

namespace strand::classroom {

struct EarlierSolution {
    std::string label;  ///< The term and the student's id, as in "2026/123".
    fs::path file;
};

/// Each of `terms` is a grading folder, or whatever `grade` takes as its submissions. Those are
/// unpacked into `scratch`. Throws InputError, also for one of `this_terms`, which are real paths.
std::vector<EarlierSolution> read_earlier_terms(const Assignment& assignment,
                                                const std::vector<std::string>& terms,
                                                const std::vector<fs::path>& this_terms,
                                                const fs::path& scratch,
                                                std::vector<std::string>& warnings);

}  // namespace strand::classroom
