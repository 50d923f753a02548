/// \file
/// Measures solutions and peers on an assignment's benchmark workloads, beside the limits of the
/// machine. No marks depend on it.
#pragma once

#include <string>
#include <vector>

#include "grader/apps/bench/workloads.hpp"
#include "grader/core/check/workshop.hpp"

namespace strand {

struct BenchOptions {
    WorkloadChoice workloads = {};
    std::vector<std::string> peers = {};  ///< Each is a command, or the name of a packaged peer.
    bool all_packaged_peers = false;      ///< Adds those that are installed.
};

/// Adds rows and limits to `report`. Every output is checked, and a solution or peer that fails is
/// dropped with a case. Without `submissions`, only peers are measured.
void run_benchmarks(Workshop& workshop, const std::vector<Submission>& submissions,
                    const BenchOptions& options, Report& report);

}  // namespace strand
