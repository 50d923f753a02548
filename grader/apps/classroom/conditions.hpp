/// \file
/// All that can change a result, but for the solution and the machine.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "grader/core/course/assignment.hpp"

namespace strand::classroom {

/// A digest of each part, under the name that messages call it by: those of the assignment's
/// version, and how it is checked.
using Conditions = std::map<std::string, std::string>;

Conditions conditions_for(const Assignment& assignment, const std::string& backend, bool timed,
                          const std::optional<std::string>& secret);

std::string hash_of(const Conditions& conditions);

/// "the cases and the judge". With no `before`, it is Strand that has changed.
std::string what_changed(const Conditions& before, const Conditions& now);

/// Whether nothing has changed that could make a solution faster or slower.
bool times_alike(const Conditions& before, const Conditions& now);

}  // namespace strand::classroom
