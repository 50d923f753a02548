#pragma once

#include "grader/core/course/assignment.hpp"
#include "grader/core/report/report.hpp"

namespace strand {

/// The most that a leak costs.
inline constexpr double leak_penalty = 2;

/// Whether the solution built and every case so far gave the right answer. Leaks do not count,
/// nor do checks that could not run.
bool is_correct(const Report& report);

/// Adds the time on `to`, beside what it would be had the solution gained as much as the target
/// does from `from` to there.
void add_scaling(const Assignment& assignment, const Scaling& scaling, Report& report);

/// Fills in the verdict, and a score of 0 out of 0 unless the mark is open.
void conclude(Report& report);

/// Fills in the verdict and the marks from the cases and timings.
void award_marks(const Assignment& assignment, bool speed_counts, Report& report);

}  // namespace strand
