/// \file
/// What the kernel tells of a process and its descendants.
#pragma once

#include <sys/types.h>

#include <vector>

#include "grader/support/process.hpp"

namespace strand {

/// A status from waitpid() as the shell gives it: the exit code, or 128 plus the signal.
int shell_status(int wait_status);

/// The living and the unreaped children of a process.
std::vector<pid_t> children_of(pid_t parent);

/// Sums over `root` and all its descendants. Memory that they share, as after a fork, counts for
/// each of them, unless the sum would then be above `most_memory_bytes`.
Usage measure_tree(pid_t root, std::size_t most_memory_bytes);

}  // namespace strand
