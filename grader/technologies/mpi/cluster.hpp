/// \file
/// Spreads a driver's ranks over several nodes. No sandbox reaches that far.
#pragma once

#include <memory>
#include <string>

#include "grader/core/run/monitor.hpp"

namespace strand::mpi {

/// A launcher for a plan, in place of its own. `command` is for the shell, and by default Open
/// MPI's mpirun; `hostfile` may be empty too. The current folder must be on a file system that all
/// nodes share, and rank 0 must start on this node.
std::shared_ptr<const Launcher> make_cluster(const std::string& command, const fs::path& hostfile);

}  // namespace strand::mpi
