/// \file
/// How much of the machine Strand may use. A container, a Slurm job or a service sees every core
/// and all the memory, and is held to less by its control group.
#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>

namespace strand {

/// The cores that this process may run on and has the time to keep busy. At least 1.
int usable_cores();

/// The machine's memory, or the control group's limit if that is less.
std::size_t usable_memory_bytes();

/// The tightest limits of a control group and the groups above it, under cgroup v1 or v2.
struct GroupLimits {
    /// The quota rounded down, since a worker that is throttled spoils a timing. At least 1.
    int cores = std::numeric_limits<int>::max();
    std::size_t memory_bytes = std::numeric_limits<std::size_t>::max();
};

/// This process's limits, as `root`/proc/self gives them. What cannot be read is no limit.
GroupLimits read_group_limits(const std::filesystem::path& root);

}  // namespace strand
