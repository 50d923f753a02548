#include "grader/core/check/correctness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/core/check/behaviour.hpp"
#include "grader/core/check/examination.hpp"
#include "grader/core/check/shrink.hpp"
#include "grader/core/check/target.hpp"
#include "grader/core/toolchain/blame.hpp"

namespace strand {
namespace {

/// Turns the runs of an examination into a report.
class Minutes {
public:
    Minutes(Workshop& workshop, Candidate& candidate, std::span<const Trial> trials,
            const CorrectnessOptions& options, Report& report)
        : workshop_(workshop),
          plan_(workshop.plan()),
          candidate_(candidate),
          trials_(trials),
          options_(options),
          report_(report),
          examination_(workshop, candidate, trials, options) {}

    void write() {
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            report_.cases.push_back(result_of(i));
        }
        if (options_.shrink) {
            add_example();
        }
        add_minor_findings();
        add_checks();
        if (options_.counts) {
            add_most_telling_behaviour();
        }
    }

private:
    [[nodiscard]] CaseResult result_of(std::size_t i) const {
        CaseResult result = trials_[i].blank;
        if (examination_.runs_of(i).empty()) {
            result.message = trials_[i].runs
                                 ? "Not run, since an earlier case of its stage failed."
                                 : "Not run: too large for the " + plan_.main().name + ".";
            return result;
        }
        const Attempt& attempt = most_telling(examination_.runs_of(i)).second;
        result.verdict = attempt.verdict;
        // In a hidden case, a message or the solution's own output could give the input away.
        if (!result.hidden) {
            result.message = attempt.message;
            result.printed = attempt.printed;
        } else if (result.verdict == Verdict::grader_error) {
            result.message =
                "This hidden case could not be judged, which may be the fault of the machine or "
                "the course. Check again, and if it recurs, run `strand doctor`.";
        } else if (is_failure(result.verdict)) {
            result.message = fmt::format(
                "This hidden case is of the same kind as '{}', with other "
                "data and settings. Try inputs of your own with --input.",
                result.name.substr(0, result.name.rfind('/')));
        }
        return result;
    }

    void add_example() {
        const std::span results = std::span(report_.cases).last(trials_.size());
        const auto failed = std::ranges::find_if(results, [](const CaseResult& result) {
            return is_fault(result.verdict) && !result.hidden;
        });
        if (failed == results.end()) {
            return;
        }
        const auto i = static_cast<std::size_t>(failed - results.begin());
        const Trial& trial = trials_[i];
        const auto& [place, attempt] = most_telling(examination_.runs_of(i));
        if (const Program program = candidate_.program(plan_.builds[place]);
            program.verdict == Verdict::pass) {
            Session session = workshop_.open_session(program, trial.input.workers, trial.devices);
            failed->example = find_example(workshop_, candidate_.submission(), session, trial,
                                           examination_.order_for(trial, program.build), attempt);
        }
    }

    /// Leaks, notes and tallies of the runs that passed.
    void add_minor_findings() {
        std::optional<CaseResult> leaks;
        std::set<std::string> noted_places;
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            const bool hidden = trials_[i].blank.hidden;
            for (const auto& [place, attempt] : examination_.runs_of(i)) {
                const Findings& found = attempt.findings;
                if (attempt.verdict != Verdict::pass) {
                    continue;
                }
                if (found.leak && (!leaks || leaks->verdict == Verdict::pass)) {
                    leaks = {"no-leaks", leak_stage, found.leak->verdict, found.leak->message};
                    if (hidden && is_failure(leaks->verdict)) {
                        leaks->message =
                            "The solution does not free all its memory in a hidden case.";
                    }
                }
                for (const auto& [where, text] : found.notes) {
                    if (!hidden && noted_places.insert(where).second) {
                        report_.notes.push_back(text);
                    }
                }
                if (found.tally) {
                    add_tally(*found.tally, trials_[i]);
                }
            }
        }
        if (leaks) {
            report_.cases.push_back(*leaks);
        }
    }

    void add_tally(const Tally& tally, const Trial& trial) {
        const bool shown = options_.shows_source;
        tally.show(trial.blank.name, target_totals(workshop_, trial),
                   shown ? candidate_.submission() : Submission(),
                   shown ? public_headers(workshop_.assignment()) : FileSet(), report_);
    }

    /// Records the checks that ran. One that could not leaves the mark open, unless the course
    /// does without it.
    void add_checks() {
        for (std::size_t place = 0; place < plan_.builds.size(); ++place) {
            const Build& build = plan_.builds[place];
            if (examination_.gaps().contains(place)) {
                add_gap(build, examination_.gaps().at(place));
            } else if (has_run(place)) {
                report_.provenance.checks.push_back(build.name);
            }
            if (build.role == Role::stand_in && examination_.needed_stand_in()) {
                report_.flags.push_back(build.caveat);
            }
        }
    }

    [[nodiscard]] bool has_run(std::size_t place) const {
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            if (examination_.runs_of(i).contains(place)) {
                return true;
            }
        }
        return false;
    }

    void add_gap(const Build& build, const std::string& cause) {
        const std::string gap = fmt::format("The check for {} ({}) cannot run on this machine",
                                            build.purpose, build.name);
        if (std::ranges::count(plan_.accept_without, build.name) > 0) {
            report_.flags.push_back(gap + ", and the mark was given without it.");
            return;
        }
        report_.cases.push_back(
            {.name = build.name,
             .stage = checks_stage,
             .verdict = Verdict::grader_error,
             .message = fmt::format(
                 "{}, so the mark stays open. That is not the solution's fault. To mend it, {}. An "
                 "instructor can accept marks without it: accept_without = [\"{}\"] in "
                 "course.toml.\n"
                 "The cause: {}",
                 gap, build.remedy, build.name, cause)});
    }

    /// Of the cases with several workers, the largest shows best how they share the work.
    void add_most_telling_behaviour() {
        std::optional<std::size_t> largest;
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            const PreparedInput& input = trials_[i].input;
            const Runs& runs = examination_.runs_of(i);
            if (input.workers > 1 && !trials_[i].blank.hidden && runs.contains(0) &&
                !ends_stage(runs.at(0).verdict) &&
                (!largest || input.workload.amount >= trials_[*largest].input.workload.amount)) {
                largest = i;
            }
        }
        if (largest) {
            add_behaviour(plan_, trials_[*largest].blank.name,
                          examination_.runs_of(*largest).at(0).measurements.counters,
                          trials_[*largest].input.workers, report_);
        }
    }

    Workshop& workshop_;
    const Plan& plan_;
    Candidate& candidate_;
    std::span<const Trial> trials_;
    const CorrectnessOptions& options_;
    Report& report_;
    const Examination examination_;
};

}  // namespace

void check_correctness(Workshop& workshop, Candidate& candidate, std::span<const Trial> trials,
                       const CorrectnessOptions& options, Report& report) {
    const Program program = candidate.program(workshop.plan().main());
    if (program.verdict == Verdict::pass) {
        report.warnings = excerpt(shorten_paths(program.log));
        Minutes(workshop, candidate, trials, options, report).write();
        return;
    }
    // The builder's own controls leave the assignment's driver out.
    const Assignment& assignment = workshop.assignment();
    if (is_fault(program.verdict) && has_control(assignment, candidate.submission(), options) &&
        !blames_a_line_of(candidate.submission().files, program.log)) {
        build_rung(workshop, known_good_rung, program.build);
    }
    report.cases.push_back(build_failure(program));
    for (const Trial& trial : trials) {
        report.cases.push_back(trial.blank);
        report.cases.back().message = "Not run, since the solution was not built.";
    }
}

}  // namespace strand
