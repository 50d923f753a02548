// Measures a target rung, so that students without its source can compare with it.
#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/release/release.hpp"
#include "grader/core/check/statistics.hpp"
#include "grader/core/check/target.hpp"
#include "grader/core/check/target_record.hpp"
#include "grader/core/check/timing.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/resources.hpp"

namespace strand {
namespace {

constexpr std::size_t target_runs = 5;
constexpr std::size_t serial_runs = 3;

double time_target(Workshop& workshop, const Program& target, const PreparedInput& input) {
    Session session = workshop.open_session(target, input.processes());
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

/// With 1, 2, 4, ... workers, since students' machines differ.
Speedups measure_speedups(Workshop& workshop, const Program& target, const Recipe& recipe) {
    progress(fmt::format("{}: timing {}", workshop.assignment().name, recipe.name));
    const int most = std::min(recipe.workers, usable_cores());
    const PreparedInput input = sample_timed_input(workshop, recipe, 1);
    const harness::JudgeRequest request = {.question = harness::Question::time_serial,
                                           .input = input.file};
    std::vector<double> serial(serial_runs);
    std::ranges::generate(serial, [&] { return workshop.judge().ask(request).seconds; });
    Speedups speedups;
    for (int workers = 1; !speedups.contains(most); workers = std::min(2 * workers, most)) {
        speedups[workers] =
            median(serial) /
            time_target(workshop, target, sample_timed_input(workshop, recipe, workers));
    }
    return speedups;
}

void record_speedups(const Assignment& assignment, TargetRecord& record, Bundle& bundle) {
    Workshop workshop(assignment);
    if (const auto obstacle = obstacle_to_timing(workshop.assignment(), workshop.plan())) {
        bundle.warnings.push_back(
            fmt::format("the target of {} was not timed, since {}. So the bundle has no speed-up "
                        "to compare a student's time with. Release on the machine that marks.",
                        assignment.name, *obstacle));
        return;
    }
    const Program target = build_target(workshop, workshop.plan().main());
    const TimingTurn turn(workshop.plan());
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
        if (const auto counts =
                trial.runs && trial.profile ? target_totals(workshop, trial) : std::nullopt) {
            record.counts[trial.blank.name] = *counts;
        }
    }
}

/// For the estimates that students get in the simulator.
void record_work(const Assignment& assignment, TargetRecord& record, Bundle& bundle) {
    if (std::ranges::none_of(assignment.technologies,
                             [](const Technology* used) { return used->names()[0] == "cuda"; })) {
        return;
    }
    progress(assignment.name + ": profiling the target");
    const TemporaryDirectory folder;
    const Completed done = run(
        {{helper_program("strand-estimate"), "target", "course=" + assignment.course_root.string(),
          "assignment=" + assignment.name, "folder=" + folder.path().string()}});
    if (const std::string error = excerpt(trim(done.output)); !done.succeeded()) {
        done.status == 2 ? throw InputError(error) : throw MachineError(error);
    }
    for (const std::string_view warning : split(done.output, '\n')) {
        bundle.warnings.emplace_back(warning);
    }
    for (std::size_t index = 0; index < assignment.timed.size(); ++index) {
        record.work[assignment.timed[index].name] =
            read_file(folder.path() / std::to_string(index));
    }
    const TomlTable settings = read_check_settings(assignment.course_root).file.table("cuda");
    if (const fs::path card = settings.text("card", ""); card.extension() == ".toml") {
        bundle.files[card.lexically_normal()] = read_file(assignment.course_root / card);
    }
}

/// The program goes without the names of its functions and the numbers of its lines.
void add_prebuilt(const Assignment& assignment, Bundle& bundle) {
    Plan plan;
    try {
        plan = make_plan(assignment, "auto", false);
    } catch (const MachineError& error) {
        bundle.warnings.push_back(
            fmt::format("{} has no prebuilt target, since {}.", assignment.name, error.what()));
        return;
    }
    const Workshop workshop(assignment, plan);
    const Program target = build_target(workshop, plan.main());
    const fs::path stripped = target.folder->path() / "stripped";
    if (const Completed result = run({{"strip", "-o", stripped, target.executable}});
        !result.succeeded()) {
        throw MachineError("cannot strip the target program: " + excerpt(result.output));
    }
    bundle.files[target_program_path(assignment)] = read_file(stripped, SIZE_MAX);
}

}  // namespace

void record_target(const Assignment& assignment, const BundleOptions& options, Bundle& bundle) {
    TargetRecord record;
    if (!assignment.speed.target.empty()) {
        record_counts(assignment, record);
        record_work(assignment, record, bundle);
        if (!options.no_timing) {
            record_speedups(assignment, record, bundle);
        }
        if (options.prebuilt) {
            add_prebuilt(assignment, bundle);
        }
    }
    bundle.files[target_record_path(assignment)] = to_toml(record);
}

}  // namespace strand
