/// \file
/// The command that starts a driver.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/core/run/cluster.hpp"
#include "grader/core/toolchain/builder.hpp"
#include "grader/support/process.hpp"

namespace strand {

/// What is fixed for the life of a driver's process.
struct Launch {
    int ranks = 0;  ///< 0: no MPI.
    int devices = 1;
    bool compute_sanitizer = false;
    std::optional<Cluster> cluster = {};  ///< If set, the ranks run there, unconfined.

    auto operator<=>(const Launch&) const = default;
};

/// Runs `program` in `folder`, under mpirun if it has ranks. Rank 0 runs under `debugger`, if any.
Command launch_command(const Program& program, const Launch& launch, const fs::path& folder,
                       const std::vector<std::string>& debugger = {});

}  // namespace strand
