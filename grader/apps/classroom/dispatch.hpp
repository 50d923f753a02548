/// \file
/// Spreads a task over other processes.
#pragma once

#include <string>
#include <vector>

#include "grader/apps/classroom/task.hpp"
#include "grader/core/course/course_settings.hpp"

namespace strand::classroom {

/// Performs a share in one process for each of `gpus`, as CUDA_VISIBLE_DEVICES names them.
void perform_on_gpus(Task task, const std::vector<std::string>& gpus);

/// Performs it as a job array, and again for whatever that leaves without a settled result.
void perform_on_slurm(Task task, const SlurmSettings& settings);

}  // namespace strand::classroom
