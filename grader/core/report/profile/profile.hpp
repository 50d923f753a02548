/// \file
/// What a report shows of a solution's threads, messages and kernels.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/sim/costs.hpp"

namespace strand {

/// How the work and the messages of one public input were spread over its threads or ranks.
struct Behaviour {
    std::string name;  ///< Of the case or the workload.
    int workers = 1;
    std::vector<double> thread_seconds = {};  ///< CPU time, in the order in which they ended.
    std::vector<double> rank_bytes = {};      ///< Entry `from * workers + to`.
};

/// One of the solution's own files, with what the simulator counted on its lines.
struct Listing {
    std::string file;
    std::string text;
    std::map<int, sim::Costs> lines = {};  ///< By number, from 1.
};

/// What a solution did in the simulator.
struct DeviceCounts {
    std::vector<sim::KernelCosts> kernels = {};
    std::uint64_t bytes_to_device = 0;
    std::uint64_t bytes_to_host = 0;
};

/// The simulator's counts on one public case.
struct Profile {
    std::string name;  ///< Of the case.
    DeviceCounts own = {};
    std::optional<DeviceCounts> reference = {};  ///< The target rung's, as one nameless kernel.
    std::vector<Listing> listings = {};
};

}  // namespace strand
