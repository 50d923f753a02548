#include "grader/apps/classroom/planning.hpp"

#include "grader/core/check/timing.hpp"

namespace strand::classroom {
namespace {

/// This machine's plan, or as much as is known of that of the machines that will check.
Plan plan_of_checks(const Assignment& assignment, const RunOptions& options,
                    const SlurmSettings& slurm) {
    const std::string backend = options->backend.empty() ? "auto" : options->backend;
    const bool needs_gpu = assignment.extension() == ".cu";
    if (!options->gpus.empty() && (!needs_gpu || backend == "sim")) {
        throw InputError("--gpus is of no use to this run, which needs no GPU. Leave it out.");
    }
    if (!options->slurm && options->gpus.empty()) {
        return make_plan(assignment, backend);
    }
    const bool has_gpus = !options->gpus.empty() || !slurm.gpus.empty();
    if (needs_gpu && backend != "gpu" && (backend == "sim" || !has_gpus)) {
        return make_plan(assignment, "sim", false);
    }
    // What a login node lacks, the cluster's nodes may have.
    Plan plan;
    plan.backend = needs_gpu ? "gpu" : "cpu";
    return plan;
}

std::string folder_around(const fs::path& path) {
    const fs::path real = fs::canonical(path);
    return fs::is_directory(real) ? real : real.parent_path();
}

}  // namespace

PlannedChecks plan_checks(const Course& course, const Assignment& assignment,
                          const RunOptions& options, const GradingFolder& folder) {
    PlannedChecks checks;
    auto& [task, conditions, slurm, maximum, notes, obstacle] = checks;
    slurm = read_slurm_settings(course.settings().slurm);
    const Plan plan = plan_of_checks(assignment, options, slurm);
    notes = plan.notes;

    task.course = course.root();
    task.assignment = assignment.name;
    task.folder = folder.root();
    task.hidden = {folder.root(), folder_around(options->submissions)};
    std::ranges::transform(options->earlier, std::back_inserter(task.hidden), folder_around);
    if (!options->practice) {
        task.secret = course.secret().value_or(folder.own_seed());
    }
    task.backend = plan.backend;
    task.allows_no_isolation = options->allow_no_isolation;
    task.threads = options->jobs;

    const std::optional<std::string> in_the_way = obstacle_to_timing(assignment, plan);
    task.timed = !options->no_timing && !in_the_way;
    if (!options->no_timing && !assignment.timed.empty()) {
        obstacle = in_the_way;
    }
    maximum = assignment.correctness_points() + (task.timed ? assignment.speed.points : 0);
    conditions = conditions_for(assignment, task.backend, task.timed, task.secret);
    task.conditions = hash_of(conditions);
    slurm.exclusive = slurm.exclusive.value_or(task.timed);
    slurm.gpus = task.backend != "gpu" ? "" : slurm.gpus.empty() ? "1" : slurm.gpus;
    return checks;
}

void perform(const PlannedChecks& checks, const RunOptions& options) {
    if (options->slurm) {
        perform_on_slurm(checks.task, checks.slurm);
    } else if (!options->gpus.empty()) {
        perform_on_gpus(checks.task, options->gpus);
    } else {
        perform(checks.task);
    }
}

}  // namespace strand::classroom
