/// \file
/// The files that a student hands in.
#pragma once

#include <vector>

#include "grader/core/course/sources.hpp"

namespace strand {

/// The write-up in `folder`: every file and folder whose name starts with `writeup` or `write-up`,
/// in any letter case, and `report.md`, `report.txt` or `report.pdf`.
std::vector<fs::path> find_write_up(const fs::path& folder);

/// The solution, under the name that the grader looks for, its headers, and the files and folders
/// of `write_up`. Throws InputError if they cannot stand together in one folder.
FileSet files_to_hand_in(const Assignment& assignment, const Submission& submission,
                         const std::vector<fs::path>& write_up);

}  // namespace strand
