// Checks one submission inside a platform's container.
#include <algorithm>

#include "grader/apps/classroom/intake.hpp"
#include "grader/apps/platforms/platforms.hpp"
#include "grader/core/check/check.hpp"

namespace strand::platforms {
namespace {

/// The platforms give a job a part of one core.
constexpr double container_slowdown = 2;
constexpr std::size_t mib_for_the_grader = 96;

Assignment fitted_to_container(Assignment assignment, std::size_t memory_mib) {
    assignment.limits.seconds *= container_slowdown;
    // Strand must stop a greedy solution before the platform stops Strand.
    assignment.limits.memory_mib =
        std::min(assignment.limits.memory_mib, memory_mib - mib_for_the_grader);
    return assignment;
}

Report report_of(Verdict verdict, const char* name, const std::string& message) {
    Report report;
    report.cases = {{.name = name, .stage = build_stage, .verdict = verdict, .message = message}};
    return report;
}

template <class Text>
void append_new(std::vector<Text>& texts, const std::vector<Text>& more) {
    for (const Text& text : more) {
        if (std::ranges::count(texts, text) == 0) {
            texts.push_back(text);
        }
    }
}

/// Adds what the check of one stage found.
void merge(const Report& part, const std::string& stage, Report& whole) {
    for (const CaseResult& result : part.cases) {
        const bool is_repeat = std::ranges::any_of(whole.cases, [&](const CaseResult& earlier) {
            return earlier.name == result.name && earlier.verdict == result.verdict;
        });
        if (result.stage == stage || (is_general(result) && !is_repeat)) {
            whole.cases.push_back(result);
        }
    }
    append_new(whole.notes, part.notes);
    append_new(whole.flags, part.flags);
    whole.counts += part.counts;
    whole.warnings = part.warnings;
    append_new(whole.provenance.checks, part.provenance.checks);
    whole.provenance.seed = part.provenance.seed;
}

void check_by_stage(Workshop& workshop, const classroom::Intake& intake,
                    const std::optional<std::string>& secret,
                    const std::function<void(const Report&)>& publish) {
    if (!intake.submission) {
        publish(report_of(Verdict::compile_error, "files", intake.problem));
        return;
    }
    if (!workshop.workspace().sandbox().protection().any()) {
        throw MachineError(
            "no sandbox works in this container, so a solution could write its own mark. Run the "
            "autograder as root.");
    }
    Candidate candidate(workshop, *intake.submission);
    for (const Build* build : workshop.plan().checks()) {
        candidate.start(*build).wait();  // One compiler at a time, since two may not fit.
    }

    Report report = workshop.blank_report(candidate.submission());
    report.flags.insert(report.flags.end(), intake.remarks.begin(), intake.remarks.end());
    for (const Stage& stage : workshop.assignment().stages) {
        const CheckOptions options = {.secret = secret,
                                      .only = {stage.name},
                                      .timing = false,
                                      .correctness = {.parallel_runs = 1}};
        merge(Checker(workshop, options).check_correctness(candidate), stage.name, report);
        if (!report.cases_of(build_stage).empty()) {
            publish(report);
            return;
        }
        publish(with_time_run_out(workshop.assignment(), report));
    }
}

}  // namespace

Results autograde(const Assignment& assignment, const std::optional<std::string>& secret,
                  const PlatformOptions& options, const fs::path& folder, const fs::path& output) {
    Results results;
    const auto publish = [&](const Report& report) {
        results = results_for(options, assignment, report);
        write_file(output, results.json);
    };
    try {
        Workshop workshop(fitted_to_container(assignment, options.memory_mib),
                          make_plan(assignment), {folder});
        const auto scratch = workshop.workspace().private_folder();
        const classroom::Intake intake = classroom::take_in(
            assignment, {.id = "", .name = "", .pieces = {{folder, ""}}}, scratch->path());
        check_by_stage(workshop, intake, secret, publish);
    } catch (const MachineError& error) {
        publish(unchecked_report(error.what()));
    }
    return results;
}

Report with_time_run_out(const Assignment& assignment, Report report) {
    const bool is_own_fault =
        std::ranges::count(report.cases, Verdict::timeout, &CaseResult::verdict) > 0;
    for (const Stage& stage : assignment.stages) {
        if (report.cases_of(stage.name).empty()) {
            report.cases.push_back(
                {.name = stage.name,
                 .stage = stage.name,
                 .verdict = is_own_fault ? Verdict::timeout : Verdict::grader_error,
                 .message = is_own_fault
                                ? "Time ran out before this stage, since earlier cases ran into "
                                  "their limit. Mend those, and submit again."
                                : "The platform's time ran out before this stage was done."});
        }
    }
    return report;
}

Report unchecked_report(const std::string& reason) {
    return report_of(Verdict::grader_error, "grader", "Not the solution's fault: " + reason);
}

}  // namespace strand::platforms
