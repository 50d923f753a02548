/// \file
/// Spreads a task over other processes.
#pragma once

#include <string>
#include <vector>

#include "grader/apps/classroom/task.hpp"
#include "grader/core/course/course_settings.hpp"
#include "grader/support/slurm/job_array.hpp"

namespace strand::classroom {

using slurm::SlurmSettings;

/// Reads `[slurm]` of course.toml. Throws InputError, naming the line at fault.
SlurmSettings read_slurm_settings(const TomlTable& table);

/// Performs a share in one process for each of `gpus`, as CUDA_VISIBLE_DEVICES names them.
void perform_on_gpus(Task task, const std::vector<std::string>& gpus);

/// Performs it as a job array, and again for whatever that leaves without a settled result.
void perform_on_slurm(Task task, const SlurmSettings& settings);

}  // namespace strand::classroom
