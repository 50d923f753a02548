/// \file
/// How one row is measured: a solution's, a peer's, or one of the machine's limits.
#pragma once

#include <algorithm>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/apps/bench/gauges/gauge.hpp"
#include "grader/core/check/workshop.hpp"

namespace strand {

/// Thrown in place of a row, when a solution or a peer fails.
struct Dropout : std::exception, Diagnosis {
    Dropout(Diagnosis why, std::string output)
        : Diagnosis(std::move(why)), printed(std::move(output)) {}

    std::string printed;
};

/// The times of one row's runs, and when there are enough of them.
class Sampling {
public:
    /// How long a row is measured for, checks included. One run may take longer.
    static constexpr double budget_seconds = 1.5;

    /// `spent` is all that the run took, its check included.
    void add(double seconds, double spent) {
        times_.push_back(seconds);
        spent_ += spent;
    }

    [[nodiscard]] bool has_time() const { return spent_ < budget_seconds; }

    [[nodiscard]] const std::vector<double>& times() const { return times_; }

    /// A GPU's times agree at once; those of threads on a shared machine may never.
    [[nodiscard]] bool wants_more() const {
        constexpr std::size_t fewest_to_agree = 3;
        constexpr std::size_t most = 15;
        constexpr double agreement = 1.02;
        if (times_.empty()) {
            return true;
        }
        const auto [fastest, slowest] = std::ranges::minmax(times_);
        const bool agree = times_.size() >= fewest_to_agree && slowest <= agreement * fastest;
        return !agree && times_.size() < most && has_time();
    }

private:
    double spent_ = 0;
    std::vector<double> times_;
};

/// Calls `run(row)` in rounds, so that a change in the machine's speed meets all rows alike. That
/// adds to the row's sampling, or returns false if the row has left. As long as one row wants more,
/// all that have time take their turn.
void take_turns(const std::vector<const Sampling*>& rows,
                const std::function<bool(std::size_t)>& run);

/// The time line of a traced run.
std::vector<Track> tracks_of(const Counters& counters);

/// Another person's program. docs/students/benchmarking.md has its contract.
struct Peer {
    std::string name;
    Arguments command;
    std::vector<std::string> workloads = {};  ///< If empty, all that the judge can export.
    bool is_packaged = false;

    [[nodiscard]] bool runs_on(const std::string& workload) const {
        return workloads.empty() || std::ranges::count(workloads, workload) > 0;
    }
};

/// The peer of `--peer "NAME: COMMAND"` or `--peer COMMAND`. Throws InputError if there is no
/// command.
Peer outside_peer(std::string_view option);

/// Builds the adapter, or gives nothing if its library is not installed.
std::optional<Peer> packaged_peer(const Workshop& workshop, const PackagedPeer& declared);

/// Runs `peer` a few times, outside the sandbox, and has every answer checked. `exported` tells of
/// the files in which the judge has put `input` for any program to read.
Measurement measure_peer(Workshop& workshop, const Peer& peer, const PreparedInput& input,
                         const harness::JudgeReply& exported);

/// A program in gauges/, and what it needs in place of all that the assignment uses.
struct Gauge {
    std::string source;
    std::vector<std::string> uses = {};
    int workers = 1;
};

/// What the machine itself can do. Throws MachineError if the gauge cannot be built or run.
std::vector<Limit> read_gauge(const Workshop& workshop, const Gauge& gauge,
                              const gauges::Order& order);

}  // namespace strand
