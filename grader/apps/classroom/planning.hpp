/// \file
/// Decides once for a run of `strand grade` how everyone is checked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/apps/classroom/conditions.hpp"
#include "grader/apps/classroom/dispatch.hpp"
#include "grader/apps/classroom/options.hpp"
#include "grader/core/course/course.hpp"

namespace strand::classroom {

struct PlannedChecks {
    Task task;  ///< With no jobs yet.
    Conditions conditions;
    SlurmSettings slurm;
    double maximum = 0;  ///< Of the marks that such a check gives.
    std::vector<std::string> notes;
    /// Why speed is left out, if the instructor did not ask for that.
    std::optional<std::string> obstacle_to_timing;
};

/// Throws InputError if the options do not fit the assignment.
PlannedChecks plan_checks(const Course& course, const Assignment& assignment,
                          const RunOptions& options, const GradingFolder& folder);

/// Performs the task where the options say: here, on several GPUs, or through Slurm.
void perform(const PlannedChecks& checks, const RunOptions& options);

}  // namespace strand::classroom
