/// \file
/// A server's data folder, read as a download.
#pragma once

#include "grader/apps/classroom/download.hpp"
#include "grader/core/course/assignment.hpp"

namespace strand::classroom {

/// Each student's last hand-in of `assignment`, with the time of its receipt, if `path` is a data
/// folder. Otherwise what read_download() gives. The files go into `scratch`.
Download read_submissions(const Assignment& assignment, const fs::path& path,
                          const fs::path& scratch, const std::string& form = "",
                          const Roster* roster = nullptr);

}  // namespace strand::classroom
