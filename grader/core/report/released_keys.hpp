/// \file
/// What the backends and counters of format 1 mean. Stored reports hold these names, so they are
/// the only ones of a technology that the core knows.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "grader/core/report/report.hpp"

namespace strand {

/// Where the solution ran, to follow its name.
inline std::string place_of_run(const Report& report) {
    return report.backend == "sim"   ? ", in the CUDA simulator"
           : report.backend == "gpu" ? ", on a GPU"
                                     : "";
}

/// The tally of a stage that passes with cases not run, which must not read as failures.
inline std::string tally_with_skipped(const Report& report, std::size_t passed, std::size_t all) {
    return report.backend == "sim"
               ? fmt::format("{0} / {0} ({1} more on a GPU)", passed, all - passed)
               : fmt::format("{} / {}", passed, all);
}

/// For a report that was stored without the kinds of its flags.
inline FlagKind kind_of_released_flag(const std::string& text) {
    return text.starts_with("The machine was noisy") ? FlagKind::noisy
           : text.starts_with("On ")                 ? FlagKind::unearned
           : text.starts_with("The check for")       ? FlagKind::unchecked
                                                     : FlagKind::other;
}

/// At the peak; 0 if there is no device.
inline double device_bytes(const Effort& effort) {
    const auto found = effort.counters.find("cuda.peak_bytes");
    return found == effort.counters.end() || found->second.empty() ? 0 : found->second[0];
}

/// The most that one worker got from the others; 0 if they exchange no messages.
inline double most_received_bytes(const Effort& effort) {
    const auto found = effort.counters.find("mpi.bytes");
    if (found == effort.counters.end() || effort.workers < 1 ||
        std::ssize(found->second) != std::ptrdiff_t{effort.workers} * effort.workers) {
        return 0;
    }
    std::vector<double> received(effort.workers);
    for (std::size_t pair = 0; pair < found->second.size(); ++pair) {
        received[pair % received.size()] += found->second[pair];
    }
    return std::ranges::max(received);
}

inline std::vector<double> thread_seconds(const Effort& effort) {
    const auto found = effort.counters.find("threads.cpu_seconds");
    return found == effort.counters.end() ? std::vector<double>() : found->second;
}

}  // namespace strand
