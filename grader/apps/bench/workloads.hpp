/// \file
/// From an assignment's `[[bench]]` tables and the command line to the inputs that are measured.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/core/course/assignment.hpp"
#include "grader/harness/judge_protocol.hpp"

namespace strand {

struct WorkloadChoice {
    std::vector<std::string> only = {};  ///< If empty, all but the heavy ones.
    bool heavy = false;
    std::optional<int> workers = {};
    Settings settings = {};  ///< Replace the workloads' own; `start`, `step` and `max` set a sweep.
    std::vector<std::string> files = {};
};

/// Throws InputError if the choice names a workload that does not exist.
std::vector<Benchmark> chosen_workloads(const Assignment& assignment, const WorkloadChoice& choice);

/// One spec for each size of the sweep and each number of workers.
std::vector<CaseSpec> specs_of(const Benchmark& benchmark, const WorkloadChoice& choice);

}  // namespace strand
