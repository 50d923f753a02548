/// \file
/// The students' reports, named as a course platform takes them back.
#pragma once

#include <string>

#include "grader/apps/classroom/student.hpp"

namespace strand::classroom {

/// A report as the student is to see it, with no word that is meant for the instructor.
std::string student_page(const Student& student, const Mark& mark, Report report);

/// Puts a student's report into the folder that will be zipped. Returns false if the platform has
/// no way to take one for this student.
bool add_feedback(Platform platform, const Student& student, Report report, const std::string& page,
                  const fs::path& folder);

}  // namespace strand::classroom
