/// \file
/// A student's copy of the course, which bundles arrive in one after another.
#pragma once

#include <string>
#include <vector>

#include "grader/core/course/course.hpp"

namespace strand {

/// The two tables of a bundle's README: its assignments, and the pages that help with them.
struct Index {
    std::string handouts;
    std::string pages;
};

Index index_of(const Course& course, const std::vector<Assignment>& assignments);

/// Makes the tables of the top README, if it has them, fit the assignments that are there.
void write_index(const Course& course);

/// Whether the course came from a bundle. One that was installed is nobody's copy.
bool is_student_copy(const Course& course);

/// Readies a student's copy for any command, however its files came there: ends an update that was
/// cut short, starts each missing solution from its skeleton, keeps a spare of each solution, and
/// completes the index. Returns what the student should hear of. Other courses, and those that
/// cannot be written in, stay as they are.
std::vector<std::string> tend_copy(const Course& course);

}  // namespace strand
