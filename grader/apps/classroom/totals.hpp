/// \file
/// From the grading folders of a term to each student's total. docs/instructors/totals.md is the
/// manual.
#pragma once

#include <string>
#include <vector>

#include "grader/core/course/course.hpp"

namespace strand::classroom {

/// The options of `strand totals`.
struct TotalsOptions {
    std::vector<std::string> folders;
    std::string out;
    std::vector<std::string> weights;  ///< Each is NAME=WEIGHT.
    std::string roster;
    std::string column;
    double behind_percent = 50;
};

/// Writes the totals, their page and a gradebook, and prints a summary. Throws InputError, before
/// it writes anything, if a folder or an option is wrong.
void write_totals(const Course& course, const TotalsOptions& options);

}  // namespace strand::classroom
