#include "grader/apps/release/recording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/core/check/statistics.hpp"
#include "grader/core/check/target.hpp"
#include "grader/core/check/target_record.hpp"
#include "grader/core/check/timing.hpp"
#include "grader/support/progress.hpp"

namespace strand {
namespace {

constexpr std::size_t target_runs = 5;
constexpr std::size_t serial_runs = 3;

double time_target(Workshop& workshop, const Program& target, const PreparedInput& input) {
    Session session = workshop.open_session(target, input.workers);
    RunOrder order = workshop.order_for(input, Patience::large);
    order.timed = true;
    std::vector<Attempt> attempts;
    while (attempts.size() <= target_runs) {
        attempts.push_back(workshop.attempt(session, order));
        if (const Attempt& last = attempts.back(); last.verdict != Verdict::pass) {
            throw MachineError(
                fmt::format("the target rung of {0} got {1}. Run `strand verify {0}`.",
                            workshop.assignment().name, name_of(last.verdict)));
        }
    }
    attempts.erase(attempts.begin());  // The warm-up.
    return effort_of(attempts, input).seconds;
}

double time_serial(Workshop& workshop, const PreparedInput& input) {
    std::vector<double> seconds(serial_runs);
    for (double& one : seconds) {
        one = workshop.judge()
                  .ask({.question = harness::Question::time_serial, .input = input.file})
                  .seconds;
    }
    return median(seconds);
}

/// With 1, 2, 4, ... workers, since students' machines differ.
Speedups measure_speedups(Workshop& workshop, const Program& target, const Recipe& recipe) {
    progress(fmt::format("{}: timing {}", workshop.assignment().name, recipe.name));
    const int most = std::min(recipe.workers, available_cores());
    const double serial = time_serial(workshop, sample_timed_input(workshop, recipe, 1));
    Speedups speedups;
    for (int workers = 1; !speedups.contains(most); workers = std::min(2 * workers, most)) {
        speedups[workers] =
            serial / time_target(workshop, target, sample_timed_input(workshop, recipe, workers));
    }
    return speedups;
}

void record_speedups(const Assignment& assignment, TargetRecord& record,
                     std::vector<std::string>& warnings) {
    Workshop workshop(assignment);
    if (const auto obstacle = obstacle_to_timing(workshop.assignment(), workshop.plan())) {
        warnings.push_back(
            fmt::format("{} has no expected speed-ups, since {}. To give students an estimate of "
                        "their speed marks, release on the machine that marks.",
                        assignment.name, *obstacle));
        return;
    }
    const Program target = build_target(workshop, workshop.plan().main());
    const FileLock lock = take_timing_lock(workshop.plan());
    record.machine = workshop.blank_report({}).provenance.machine;
    for (const Recipe& recipe : assignment.timed) {
        record.speedups[recipe.name] = measure_speedups(workshop, target, recipe);
    }
}

void record_counts(const Assignment& assignment, TargetRecord& record) {
    std::vector<std::string> profiled;
    for (const Case& one : assignment.cases) {
        if (one.profile) {
            profiled.push_back(one.name);
        }
    }
    if (profiled.empty()) {
        return;
    }
    Workshop workshop(assignment, "sim");
    for (const Trial& trial : prepare_trials(workshop, std::nullopt, profiled)) {
        progress(fmt::format("{}: counting {}", assignment.name, trial.blank.name));
        if (!trial.runs || !trial.profile) {
            continue;
        }
        if (const auto counts = target_totals(workshop, trial)) {
            record.counts[trial.blank.name] = *counts;
        }
    }
}

/// Without the names of its functions and the numbers of its lines.
std::string stripped_target(const Workshop& workshop) {
    const Program target = build_target(workshop, workshop.plan().main());
    const TemporaryDirectory work;
    const fs::path stripped = work.path() / "program";
    if (const Completed result = run({{"strip", "-o", stripped, target.executable}});
        !result.succeeded()) {
        throw MachineError("cannot strip the target program: " + excerpt(result.output));
    }
    return read_file(stripped, SIZE_MAX);
}

void add_prebuilt(const Assignment& assignment, FileSet& files,
                  std::vector<std::string>& warnings) {
    Plan plan;
    try {
        plan = make_plan(assignment, "auto", false);
    } catch (const MachineError& error) {
        warnings.push_back(
            fmt::format("{} has no prebuilt target, since {}.", assignment.name, error.what()));
        return;
    }
    files[target_program_path(assignment)] = stripped_target(Workshop(assignment, plan));
}

}  // namespace

FileSet record_target(const Assignment& assignment, const RecordingOptions& options,
                      std::vector<std::string>& warnings) {
    FileSet files;
    TargetRecord record;
    if (!assignment.speed.target.empty()) {
        record_counts(assignment, record);
        if (options.timing) {
            record_speedups(assignment, record, warnings);
        }
        if (options.prebuilt) {
            add_prebuilt(assignment, files, warnings);
        }
    }
    files[target_record_path(assignment)] = to_toml(record);
    return files;
}

}  // namespace strand
