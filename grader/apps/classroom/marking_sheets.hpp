/// \file
/// Shares the write-ups out among the teaching assistants, and keeps track of what is left.
#pragma once

#include <string>

#include "grader/apps/classroom/class_list.hpp"
#include "grader/apps/classroom/grading_folder.hpp"

namespace strand::classroom {

/// Puts each unmarked hand-in that no file in `points/` lists on a new sheet of the assistant who
/// has the fewest, and writes `unmarked.csv`. A sheet that exists is never changed, since someone
/// may have it open. Returns lines for the summary.
std::string write_marking_sheets(ClassList& list, const Terms& terms, const GradingFolder& folder);

}  // namespace strand::classroom
