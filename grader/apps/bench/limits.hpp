/// \file
/// What the machine itself can do, measured by the programs in gauges/. Each function throws
/// MachineError if its gauge cannot be built or run.
#pragma once

#include <cstdint>
#include <vector>

#include "grader/core/check/workshop.hpp"

namespace strand {

/// Copies of `bytes` in main memory.
std::vector<Limit> host_limits(const Workshop& workshop, std::uint64_t bytes);

/// Copies to, from and on the device that the workshop runs on, and the time of a launch.
std::vector<Limit> device_limits(const Workshop& workshop, std::uint64_t bytes);

/// The time in which `ranks` ranks send each other `traffic`, which is the counter `mpi.bytes`.
Limit transfer_limit(const Workshop& workshop, int ranks, const std::vector<double>& traffic);

}  // namespace strand
