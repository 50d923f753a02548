/// \file
/// Measures solutions and peers on an assignment's benchmark workloads, beside the limits of the
/// machine. No marks depend on it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/core/check/workshop.hpp"

namespace strand {

struct BenchOptions {
    std::vector<std::string> only = {};  ///< If empty, all but the heavy ones.
    bool heavy = false;
    std::optional<int> workers = {};
    Settings settings = {};  ///< Replace the workloads' own; `start`, `step` and `max` set a sweep.
    std::vector<std::string> files = {};
    std::vector<std::string> peers = {};  ///< Each is a command, or the name of a packaged peer.
    bool all_packaged_peers = false;      ///< Adds those that are installed.
};

/// Throws InputError if the choice names a workload that does not exist.
std::vector<Benchmark> chosen_workloads(const Assignment& assignment, const BenchOptions& choice);

/// One spec for each size of the sweep and each number of workers.
std::vector<CaseSpec> specs_of(const Benchmark& benchmark, const BenchOptions& choice);

/// Adds rows and limits to `report`. Every output is checked, and a solution or peer that fails is
/// dropped with a case. Without `submissions`, only peers are measured.
void run_benchmarks(Workshop& workshop, const std::vector<Submission>& submissions,
                    const BenchOptions& options, Report& report);

}  // namespace strand
