#include "grader/core/check/target.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/core/check/target_record.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/sha256.hpp"

namespace strand {
namespace {

bool has_target_source(const Assignment& assignment) {
    return !assignment.speed.target.empty() && assignment.has_rung(assignment.speed.target);
}

fs::path prebuilt_file(const Assignment& assignment) {
    return assignment.course_root / target_program_path(assignment);
}

/// It was built for another machine's processor, libraries and devices, so only running it can
/// tell.
std::optional<Program> prebuilt_if_it_runs(Workshop& workshop) {
    const Assignment& assignment = workshop.assignment();
    if (!fs::exists(prebuilt_file(assignment))) {
        return std::nullopt;
    }
    progress("trying the prebuilt target");
    Program program = {.build = workshop.plan().main(),
                       .folder = workshop.workspace().shareable_folder()};
    program.executable = program.folder->path() / "solution";
    fs::copy_file(prebuilt_file(assignment), program.executable);
    fs::permissions(program.executable, fs::perms{0755});

    const bool runs = std::ranges::all_of(assignment.timed, [&](const Recipe& recipe) {
        const PreparedInput input = sample_timed_input(workshop, recipe, usable_cores());
        Session session = workshop.open_session(program, input.processes());
        RunOrder order = workshop.order_for(input, Patience::large);
        order.timed = true;
        return workshop.attempt(session, order).verdict == Verdict::pass;
    });
    return runs ? std::optional(program) : std::nullopt;
}

}  // namespace

bool has_target(const Assignment& assignment) {
    return has_target_source(assignment) || fs::exists(prebuilt_file(assignment)) ||
           !load_target_record(assignment).speedups.empty();
}

std::optional<Program> target_program(Workshop& workshop) {
    if (has_target_source(workshop.assignment())) {
        return build_target(workshop, workshop.plan().main());
    }
    return prebuilt_if_it_runs(workshop);
}

double expected_speedup(const Workshop& workshop, const std::string& name, int workers) {
    const TargetRecord record = load_target_record(workshop.assignment());
    if (!record.speedups.contains(name)) {
        throw MachineError(
            fmt::format("the course has no target program that runs on this machine, and no "
                        "expected speed-up for {}. Check with --no-timing.",
                        name));
    }
    return speedup_with(record.speedups.at(name), workers);
}

std::optional<Totals> target_totals(const Workshop& workshop, const Trial& trial) {
    if (!has_target_source(workshop.assignment())) {
        const TargetRecord record = load_target_record(workshop.assignment());
        const auto found = record.counts.find(trial.blank.name);
        return found != record.counts.end() ? std::optional(found->second) : std::nullopt;
    }
    for (const Build* build : workshop.plan().checks()) {
        if (build->makes_tally) {
            RunOrder order = workshop.order_for(trial.input, Patience::large);
            order.wants_tally = true;
            const Attempt attempt = workshop
                                        .open_session(build_target(workshop, *build),
                                                      trial.input.processes(), trial.devices)
                                        .run(order);
            if (attempt.verdict == Verdict::pass && attempt.findings.tally) {
                return attempt.findings.tally->totals();
            }
        }
    }
    return std::nullopt;
}

Program build_rung(const Workshop& workshop, const std::string& rung, const Build& build) {
    Program program = workshop.builder().build(load_rung(workshop.assignment(), rung), build);
    if (program.verdict != Verdict::pass) {
        throw MachineError(fmt::format(
            "the rung '{}' does not build here. `strand verify {}` tests the course.\n{}", rung,
            workshop.assignment().name, excerpt(program.log)));
    }
    return program;
}

PreparedInput sample_timed_input(Workshop& workshop, const Recipe& recipe, int workers) {
    CaseSpec spec = spec_for(recipe, seed_from(recipe.name));
    spec.workers = std::min(spec.workers, workers);
    spec.timed = true;
    return workshop.prepare(harness::Question::generate, spec);
}

}  // namespace strand
