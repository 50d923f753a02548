#include "grader/core/check/correctness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/core/check/behaviour.hpp"
#include "grader/core/check/examination.hpp"
#include "grader/core/check/inspection.hpp"
#include "grader/core/check/plausibility.hpp"
#include "grader/core/check/shrink.hpp"
#include "grader/core/check/target.hpp"
#include "grader/core/toolchain/blame.hpp"

namespace strand {
namespace {

CaseResult result_of(const Examination& exam, std::size_t i) {
    CaseResult result = exam.trials[i].blank;
    if (exam.runs[i].empty()) {
        result.message = exam.trials[i].runs
                             ? "Not run, since an earlier case of its stage failed."
                             : "Not run: too large for the " + exam.builds[0].name + ".";
        return result;
    }
    const Attempt& attempt = most_telling(exam.runs[i]).second;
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

void add_example(const Examination& exam, Report& report) {
    const std::span results = std::span(report.cases).last(exam.trials.size());
    const auto failed = std::ranges::find_if(results, [](const CaseResult& result) {
        return is_fault(result.verdict) && !result.hidden;
    });
    if (failed == results.end()) {
        return;
    }
    const auto i = static_cast<std::size_t>(failed - results.begin());
    const Trial& trial = exam.trials[i];
    const auto& [place, attempt] = most_telling(exam.runs[i]);
    if (const Program program = exam.candidate.program(exam.builds[place]);
        program.verdict == Verdict::pass) {
        Session session =
            exam.workshop.open_session(program, trial.input.processes(), trial.devices);
        failed->example = find_example(exam.workshop, exam.candidate.submission(), session, trial,
                                       exam.order_for(trial, program.build), attempt);
    }
}

/// Also of wrong answers, which a note may well explain.
void add_notes(const Examination& exam, Report& report) {
    std::set<std::string> noted_places;
    for (std::size_t i = 0; i < exam.trials.size(); ++i) {
        for (const auto& [place, attempt] : exam.runs[i]) {
            for (const auto& [where, text] : attempt.findings.notes) {
                if (!exam.trials[i].blank.hidden && !ends_stage(attempt.verdict) &&
                    noted_places.insert(where).second) {
                    report.notes.push_back(text);
                }
            }
        }
    }
}

/// The doubts, leaks and tallies of the runs that passed.
void add_minor_findings(const Examination& exam, Report& report) {
    std::optional<CaseResult> leaks;
    for (std::size_t i = 0; i < exam.trials.size(); ++i) {
        const bool hidden = exam.trials[i].blank.hidden;
        for (const auto& [place, attempt] : exam.runs[i]) {
            const Findings& found = attempt.findings;
            if (attempt.verdict != Verdict::pass) {
                continue;
            }
            flag_doubts(attempt.doubts, report);
            if (found.leak && (!leaks || leaks->verdict == Verdict::pass)) {
                leaks = {"no-leaks", leak_stage, found.leak->verdict, found.leak->message};
                if (hidden && is_failure(leaks->verdict)) {
                    leaks->message = "The solution does not free all its memory in a hidden case.";
                }
            }
            if (const bool shown = exam.options.shows_source; found.tally) {
                found.tally->show(
                    exam.trials[i].blank.name, target_totals(exam.workshop, exam.trials[i]),
                    shown ? exam.candidate.submission() : Submission(),
                    shown ? public_headers(exam.workshop.assignment()) : FileSet(), report);
            }
        }
    }
    if (leaks) {
        report.cases.push_back(*leaks);
    }
}

void add_gap(const Plan& plan, const Build& build, const std::string& cause, Report& report) {
    const std::string gap =
        fmt::format("The check for {} ({}) cannot run on this machine", build.purpose, build.name);
    if (std::ranges::count(plan.accept_without, build.name) > 0) {
        report.flags.emplace_back(gap + ", and the mark was given without it.",
                                  FlagKind::unchecked);
        return;
    }
    report.cases.push_back(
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

/// Records the checks that ran. One that could not leaves the mark open, unless the course
/// does without it.
void add_checks(const Examination& exam, Report& report) {
    for (std::size_t place = 0; place < exam.builds.size(); ++place) {
        const Build& build = exam.builds[place];
        if (exam.gaps.contains(place)) {
            add_gap(exam.workshop.plan(), build, exam.gaps.at(place), report);
        } else if (std::ranges::any_of(exam.runs,
                                       [&](const Runs& runs) { return runs.contains(place); })) {
            report.provenance.checks.push_back(build.name);
        }
        if (build.role == Role::stand_in && exam.needed_stand_in) {
            report.flags.emplace_back(build.caveat, FlagKind::unchecked);
        }
    }
}

/// Of the cases with several workers, the largest shows best how they share the work.
void add_most_telling_behaviour(const Examination& exam, Report& report) {
    std::optional<std::size_t> largest;
    for (std::size_t i = 0; i < exam.trials.size(); ++i) {
        const PreparedInput& input = exam.trials[i].input;
        const Runs& runs = exam.runs[i];
        if (input.workers > 1 && !exam.trials[i].blank.hidden && runs.contains(0) &&
            !ends_stage(runs.at(0).verdict) &&
            (!largest || input.workload.amount >= exam.trials[*largest].input.workload.amount)) {
            largest = i;
        }
    }
    if (largest) {
        add_behaviour(exam.workshop.plan(), exam.trials[*largest].blank.name,
                      exam.runs[*largest].at(0).measurements.counters,
                      exam.trials[*largest].input.workers, report);
    }
}

void add_unrun(const CaseResult& cause, std::span<const Trial> trials, Report& report) {
    report.cases.push_back(cause);
    for (const Trial& trial : trials) {
        report.cases.push_back(trial.blank);
        report.cases.back().message = "Not run, since the solution was not built.";
    }
}

}  // namespace

void check_correctness(Workshop& workshop, Candidate& candidate, std::span<const Trial> trials,
                       const CorrectnessOptions& options, Report& report) {
    const Program program = candidate.program(workshop.plan().main());
    if (program.verdict == Verdict::pass && options.inspects) {
        const Inspection found = inspect(workshop.builder(), candidate.submission(), program);
        flag_doubts(found.doubts, report);
        if (found.refusal) {
            add_unrun({"inspection", build_stage, Verdict::rule_broken, *found.refusal}, trials,
                      report);
            return;
        }
    }
    if (program.verdict == Verdict::pass) {
        report.warnings = excerpt(shorten_paths(program.log));
        const Examination exam(workshop, candidate, trials, options);
        for (std::size_t i = 0; i < trials.size(); ++i) {
            report.cases.push_back(result_of(exam, i));
        }
        if (options.shrink) {
            add_example(exam, report);
        }
        add_notes(exam, report);
        add_minor_findings(exam, report);
        add_checks(exam, report);
        if (options.counts) {
            add_most_telling_behaviour(exam, report);
        }
        return;
    }
    // The builder's own controls leave the assignment's driver out.
    const Assignment& assignment = workshop.assignment();
    if (is_fault(program.verdict) && has_control(assignment, candidate.submission(), options) &&
        !blames_a_line_of(candidate.submission().files, program.log)) {
        build_rung(workshop, known_good_rung, program.build);
    }
    add_unrun(build_failure(program), trials, report);
}

}  // namespace strand
