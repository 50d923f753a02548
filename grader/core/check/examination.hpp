/// \file
/// All runs of one submission on the cases: first plainly, then under whatever finds hidden faults.
#pragma once

#include <condition_variable>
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
    Examination(Workshop& shared, Candidate& examined, std::span<const Trial> all,
                const CorrectnessOptions& chosen);

    [[nodiscard]] RunOrder order_for(const Trial& trial, const Build& build) const;

    Workshop& workshop;
    Candidate& candidate;
    std::span<const Trial> trials;
    const CorrectnessOptions& options;
    const std::vector<Build>& builds;

    std::vector<Runs> runs;  ///< By trial.
    /// Why a build could not run on this machine, by its place in the plan.
    std::map<std::size_t, std::string> gaps;
    /// Whether a closer look could not run the solution, and its stand-in was tried instead.
    bool needed_stand_in = false;

private:
    /// Trials that share a process, by the build's place in the plan and the launch.
    using Batches = std::map<std::pair<std::size_t, Launch>, std::vector<std::size_t>>;
    using Batch = Batches::value_type;

    void add_to(Batches& batches, std::size_t place, std::size_t trial) const;
    void for_each(const Batches& batches, const std::function<void(const Batch&)>& work) const;
    [[nodiscard]] Batches batches_for(Role role) const;
    void run_all(const Batches& batches);
    void leave_behind(std::span<const std::size_t> done);
    /// Waits until the main build is done with the trial.
    [[nodiscard]] bool is_due_a_closer_look(std::size_t trial);
    [[nodiscard]] bool is_concluded() const;
    void run_batch(const Batch& batch);
    void compare_with_known_good();

    std::mutex mutex_;
    std::vector<bool> left_behind_;  ///< By trial: the main build has run it, or never will.
    std::condition_variable main_moved_on_;
};

}  // namespace strand
