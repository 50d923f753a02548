/// \file
/// All runs of one submission on the cases: first plainly, then under whatever finds hidden faults.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "grader/core/check/correctness.hpp"

namespace strand {

/// The runs of one trial, by the place of their build in the plan: 0 is the main one.
using Runs = std::map<std::size_t, Attempt>;

/// A race or a bad access is the cause, and a wrong answer or a crash only its effect.
const Runs::value_type& most_telling(const Runs& runs);

inline constexpr const char* known_good_rung = "baseline";

/// Whether that rung is to be tried where `submission` fails.
bool has_control(const Assignment& assignment, const Submission& submission,
                 const CorrectnessOptions& options);

/// After these, the rest of a stage would only repeat the failure, and slowly.
bool ends_stage(Verdict verdict);

class Examination {
public:
    /// Makes the runs. Throws MachineError if the main build cannot run here.
    Examination(Workshop& workshop, Candidate& candidate, std::span<const Trial> trials,
                const CorrectnessOptions& options);

    [[nodiscard]] const Runs& runs_of(std::size_t trial) const { return runs_[trial]; }
    /// Why a build could not run on this machine, by its place in the plan.
    [[nodiscard]] const std::map<std::size_t, std::string>& gaps() const { return gaps_; }
    /// Whether a closer look could not run the solution, and its stand-in was tried instead.
    [[nodiscard]] bool needed_stand_in() const { return needed_stand_in_; }

    [[nodiscard]] RunOrder order_for(const Trial& trial, const Build& build) const;

private:
    /// Trials that share a process, by the build's place in the plan and the launch.
    using Batches = std::map<std::pair<std::size_t, Launch>, std::vector<std::size_t>>;

    void add_to(Batches& batches, std::size_t place, std::size_t trial) const;
    [[nodiscard]] Batches batches_for(Role role) const;
    void run_batches(const Batches& batches);
    void run_batch(std::size_t place, const Launch& launch,
                   const std::vector<std::size_t>& members);
    void compare_with_known_good();
    void record(std::size_t trial, std::size_t place, Attempt attempt);

    Workshop& workshop_;
    Candidate& candidate_;
    std::span<const Trial> trials_;
    const CorrectnessOptions& options_;
    const std::vector<Build>& builds_;
    std::mutex mutex_;
    std::vector<Runs> runs_;
    std::map<std::size_t, std::string> gaps_;
    bool needed_stand_in_ = false;
};

}  // namespace strand
