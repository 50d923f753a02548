/// \file
/// From a solution's work to what its report says.
#pragma once

#include "grader/apps/estimate/advice.hpp"
#include "grader/core/course/assignment.hpp"
#include "grader/core/report/report.hpp"

namespace strand::estimate {

/// In the order in which they began. Those of one name and line are joined.
std::vector<EstimatedPart> parts_of(const Model& model, const Work& work);

/// Adds the estimates, the outlook and a note for each doubt. Each comparison is a timed case's.
void add_outlook(const Model& model, const Assignment& assignment,
                 std::vector<Comparison> comparisons, Report& report);

/// For `strand sim`, which has no target.
std::string describe_program(const Model& model, const Work& work);

}  // namespace strand::estimate
