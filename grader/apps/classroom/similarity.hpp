/// \file
/// Lays solutions out for JPlag and Dolos, for a second opinion.
#pragma once

#include "grader/apps/classroom/grading_folder.hpp"
#include "grader/apps/classroom/student.hpp"

namespace strand::classroom {

/// Fills `folder` with the skeleton as base code, the references, and what `kept` has of the
/// students. Each solution becomes one .cpp file, headers included: Dolos compares single files,
/// and neither tool reads .cu by default.
void write_similarity(const fs::path& folder, const Assignment& assignment,
                      const std::vector<Student>& students, const GradingFolder& kept);

}  // namespace strand::classroom
