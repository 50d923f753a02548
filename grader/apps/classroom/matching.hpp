/// \file
/// Finds out whose work each hand-in of a download is.
#pragma once

#include <string>
#include <vector>

#include "grader/apps/classroom/roster.hpp"
#include "grader/apps/classroom/student.hpp"

namespace strand::classroom {

struct Matching {
    Platform platform = Platform::folders;
    /// All who are on the roster, each member with a copy of the group's work, and the unknown.
    std::vector<Student> students = {};
    std::vector<std::string> unknown = {};  ///< Those who handed in, and are not on the roster.
    std::vector<std::string> warnings = {};
};

/// `roster` may be null, and so may `groups`, which stands in for the roster's own column of
/// groups. Throws InputError where two readings remain.
Matching match(Download download, const Roster* roster, const Roster* groups);

}  // namespace strand::classroom
