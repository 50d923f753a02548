/// \file
/// NVIDIA's compute-sanitizer, which checks on a GPU what the simulator cannot run.
#pragma once

#include <optional>
#include <string_view>

#include "grader/core/run/diagnosis.hpp"
#include "grader/core/toolchain/plan.hpp"

namespace strand::cuda {

/// The programs of `on_gpu`, run under the tool.
Build under_compute_sanitizer(Build on_gpu);

/// The first bad access that it reports in `output`.
std::optional<Diagnosis> diagnose_device_access(std::string_view output);

}  // namespace strand::cuda
