/// \file
/// Which version of an assignment this is: a digest of all in it that can change a result.
#pragma once

#include <map>
#include <string>

#include "grader/core/course/assignment.hpp"

namespace strand {

/// A digest of each part, under a name for people, such as "the cases" or "the judge". Wording is
/// no part: titles, hints, the handout, and lines of code that hold only a comment. Neither are
/// the references and Strand itself, so that a student's copy and the instructor's agree.
using VersionParts = std::map<std::string, std::string>;

/// The parts that bear on marks for speed alone.
inline constexpr const char* timed_part = "the timed workloads";
inline constexpr const char* speed_marks_part = "the marks for speed";

VersionParts version_parts(const Assignment& assignment);

/// Eight hexadecimal digits that stand for all of the parts.
std::string version_of(const VersionParts& parts);

/// Whether a file or folder of this name serves only the tests, or is an editor's leftover.
/// Students never get it.
bool is_private(const fs::path& file);

}  // namespace strand
