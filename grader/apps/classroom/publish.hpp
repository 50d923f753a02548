/// \file
/// Writes all that a grading returns. It is made anew from the stored results in every run.
#pragma once

#include <string>

#include "grader/apps/classroom/class_list.hpp"
#include "grader/apps/classroom/grading_folder.hpp"
#include "grader/apps/classroom/overview.hpp"

namespace strand::classroom {

/// Writes each student's report, the feedback zip, the similarity folder and grades.csv. Those who
/// have a result become `graded`.
Overview publish(ClassList& list, const Assignment& assignment, const Rules& rules,
                 const std::string& backend, const GradingFolder& folder);

/// The platform's own file with the marks in `column`, scaled to its maximum. The cells of open
/// marks, and of those who handed nothing in, stay as they are.
std::string filled_gradebook(const Roster& roster, const MarkColumn& column,
                             const Overview& overview);

}  // namespace strand::classroom
