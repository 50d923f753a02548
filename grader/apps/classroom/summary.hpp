/// \file
/// What `strand grade` prints at its end.
#pragma once

#include <string>
#include <vector>

#include "grader/apps/classroom/class_list.hpp"
#include "grader/apps/classroom/moves.hpp"
#include "grader/apps/classroom/overview.hpp"

namespace strand::classroom {

/// The outcomes, what is worth a look, and the warnings. `checked` solutions were checked now.
std::string summary_of(const ClassList& list, const Overview& overview, std::size_t checked);

/// `title` and the first of the moves, all of which are in `file`. First marks are left out.
std::string summary_of(const std::vector<Move>& moves, std::string_view title,
                       std::string_view file);

}  // namespace strand::classroom
