/// \file
/// What becomes of two timings of one solution. No two are alike, and a mark must not move, or an
/// instructor be troubled, for noise alone.
#pragma once

#include <functional>

#include "grader/core/course/assignment.hpp"
#include "grader/core/report/report.hpp"

namespace strand::classroom {

/// The marks that lie within the intervals of the noisy timings.
double marks_in_doubt(const Report& report);

/// Leaves one flag for all the noisy timings that matter, or none.
void sum_up_noise(Report& report);

using Preference = std::function<bool(const Timing& earlier, const Timing& later)>;

/// Whether the earlier timing is the more exact.
bool is_narrower(const Timing& earlier, const Timing& later);
/// Whether the later timing bears the earlier out.
bool overlaps(const Timing& earlier, const Timing& later);

/// Gives `report` each timing of `earlier` that `keeps` prefers to its own, and marks it anew.
void keep_timings(const Assignment& assignment, const Report& earlier, const Preference& keeps,
                  Report& report);

}  // namespace strand::classroom
