/// \file
/// Spreads a driver's MPI ranks over several nodes. No sandbox reaches that far.
#pragma once

#include <memory>
#include <string>

#include "grader/core/toolchain/builder.hpp"
#include "grader/support/process.hpp"

namespace strand {

struct Cluster {
    /// Starts ranks when `-n RANKS PROGRAM...` is added to it.
    Arguments launcher;
    /// Programs are copied here, for the other nodes to read.
    std::shared_ptr<TemporaryDirectory> shared_folder;

    auto operator<=>(const Cluster&) const = default;
};

/// Either may be empty. `launcher` is a shell command, and by default Open MPI's mpirun. The
/// current folder must be on a file system that all nodes share.
Cluster make_cluster(const std::string& launcher, const fs::path& hostfile);

/// Runs `rank`, the command of one rank of `program`, `ranks` times. Rank 0 talks with the grader
/// in the command's folder, so it must start on this node.
Command spread_over(const Cluster& cluster, int ranks, const Program& program, const Command& rank);

}  // namespace strand
