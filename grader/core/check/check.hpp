/// \file
/// The one path from a submission to a report: compile, run the cases, judge, time, mark.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/check/correctness.hpp"

namespace strand {

struct CheckOptions {
    std::optional<std::string> secret = {};  ///< Seeds the hidden and the timed cases.
    std::vector<std::string> only = {};      ///< Cases or stages. A partial check awards no marks.
    std::optional<Trial> own_input = {};     ///< A user's files, or a saved case.
    bool own_input_alone = false;
    bool timing = true;
    double timing_seconds = 16;  ///< Leaves room within 20 s for a last round that overruns.
    /// Repeats also stop when this process has had the device for so long, starts and ends
    /// included.
    double device_seconds = HUGE_VAL;
    /// If marks come from another compiler than the one here, see that it accepts the solution too.
    bool as_marked = false;
    /// Compile for the sanitizers before it is known that they will run. It pays with idle cores.
    bool builds_ahead = true;
    CorrectnessOptions correctness = {};
    /// Ends the note that speed was left out. It is not given where no machine could measure it.
    std::string how_to_time = {};
    /// Called with the report as it stands before any timing.
    std::function<void(const Report&)> on_correctness = {};
};

/// Checks any number of submissions in the same way, from any number of threads.
class Checker {
public:
    Checker(Workshop& workshop, CheckOptions options)
        : workshop_(workshop), options_(std::move(options)) {}

    /// A failure of the machine or the grader comes back as a `grader-error` in the report.
    Report check(const Submission& submission);

    /// The two halves of check(), for callers that time one submission after all are checked.
    Report check_correctness(Candidate& candidate);
    void add_speed(Candidate& candidate, Report& report);

private:
    const std::vector<Trial>& trials();
    void compile_as_marked(const Submission& submission, Report& report) const;
    [[nodiscard]] std::optional<std::string> why_untimed() const;
    [[nodiscard]] bool is_partial() const {
        return !options_.only.empty() || options_.own_input_alone;
    }
    void mark(Report& report) const;

    Workshop& workshop_;
    CheckOptions options_;
    std::mutex mutex_;
    std::optional<std::vector<Trial>> trials_;
};

}  // namespace strand
