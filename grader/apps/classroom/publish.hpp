/// \file
/// Writes all that a grading returns. It is made anew from the stored results in every run.
#pragma once

#include <functional>
#include <string>

#include "grader/apps/classroom/class_list.hpp"
#include "grader/apps/classroom/grading_folder.hpp"
#include "grader/apps/classroom/ledger.hpp"
#include "grader/apps/classroom/overview.hpp"
#include "grader/apps/classroom/resemblances.hpp"

namespace strand::classroom {

/// The marks that these students would get. Nothing is written.
std::vector<Entry> entries_of(std::vector<Student> students, const Rules& rules,
                              const GradingFolder& folder);

/// Writes each student's report, and then calls `record` with the marks. Only after that does it
/// write what is uploaded: grades.csv, the feedback zip and the similarity folder. Those who have a
/// result become `graded`.
Overview publish(ClassList& list, const Assignment& assignment, const Rules& rules,
                 const std::string& backend, const GradingFolder& folder,
                 const Resemblances& resemblances,
                 const std::function<void(std::vector<Entry>)>& record);

/// The platform's own file with the marks in `column`, scaled to its maximum. The cells of open
/// marks, and of those who handed nothing in, stay as they are.
std::string filled_gradebook(const Roster& roster, const MarkColumn& column,
                             const Overview& overview);

}  // namespace strand::classroom
