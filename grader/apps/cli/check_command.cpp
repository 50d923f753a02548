// `strand check` and `strand overview`.
#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/cli/commands.hpp"
#include "grader/core/check/marks.hpp"
#include "grader/core/check/shrink.hpp"
#include "grader/core/check/timing.hpp"
#include "grader/harness/wire.hpp"

namespace strand::cli {
namespace {

/// Runs one case under gdb, on this terminal and outside the sandbox: it is the user's own code.
int debug(Workshop& workshop, const Submission& submission, const Trial& trial) {
    const auto gdb = find_program("gdb");
    if (!gdb) {
        throw MachineError("gdb is not installed. Install the package gdb.");
    }
    const Program program =
        workshop.builder().build(submission, *workshop.plan().with_role(Role::debug).at(0));
    if (program.verdict != Verdict::pass) {
        Terminal(STDERR_FILENO).print(build_failure(program).message);
        return 1;
    }
    const auto folder = workshop.workspace().private_folder();
    const fs::path replay = folder->path() / "replay";
    const harness::CaseHeader header = {
        .workers = trial.input.workers,
        .one_rank = static_cast<std::int16_t>(trial.input.one_rank)};
    write_file(replay, wire::to_bytes(std::uint64_t{sizeof header}) + wire::to_bytes(header) +
                           read_file(trial.input.file, SIZE_MAX));
    write_files(submission.files, folder->path());

    Command command =
        prepare_launch(workshop.plan(), program,
                       workshop.launch_for(program.build, trial.input.processes(), trial.devices),
                       folder->path(),
                       Arguments{*gdb, "--quiet"} + program.build.gdb_options + Arguments{"--args"})
            .command;
    command.variables.push_back(fmt::format("{}={}", harness::replay_variable, replay.string()));
    Terminal().print("Set breakpoints, such as `break solution{}:20`, then type `run`.\n",
                     workshop.assignment().extension());
    return run_in_foreground(command) == 0 ? 0 : 1;
}

int overview_command(const CheckRequest& request) {
    const Course course = this_course();
    const CheckOptions options = {
        .secret = course.secret(), .timing = !request.no_timing, .correctness = {.counts = false}};
    std::vector<Report> reports;
    int status = 0;
    for (const Assignment& assignment : chosen_assignments(course, "")) {
        Workshop workshop(assignment, request.which.backend);
        reports.push_back(check_aloud(workshop, options, request.which.load(assignment)));
        status = std::max(status, reports.back().exit_status());
        Terminal().print("\n");
    }
    Terminal().print(overview_table(reports));
    return status;
}

}  // namespace

Report check_aloud(Workshop& workshop, CheckOptions options, const Submission& submission) {
    options.how_to_time = how_to_time;
    options.on_correctness = [](const Report& report) { Terminal().print_correctness(report); };
    Report report = Checker(workshop, options).check(submission);
    Terminal().print_conclusion(report);
    return report;
}

int check_command(const CheckRequest& request) {
    if (request.remote) {
        return report_from_server("check", request);
    }
    const Course course = this_course();
    const Assignment assignment = course.assignment(request.which.assignment);
    const Submission submission = request.which.load(assignment);
    ReportOutputs outputs(request.report_files);
    Workshop workshop(assignment, request.which.backend);
    workshop.builder().expect_many_solutions();

    CheckOptions options = {.secret = course.secret(),
                            .only = request.only,
                            .timing = !request.no_timing,
                            .as_marked = request.nvcc,
                            .correctness = {.overlaps = true},
                            .how_to_time = how_to_time};
    if (request.no_timing && !obstacle_to_timing(assignment, workshop.plan())) {
        options.how_to_time = " A plain `make check` measures it.";
    }
    if (!request.replay.empty()) {
        options.own_input = load_saved_trial(workshop, request.replay);
        options.own_input_alone = true;
        if (request.gdb) {
            return debug(workshop, submission, *options.own_input);
        }
    } else if (!request.input.files.empty()) {
        options.own_input = import_trial(workshop, request.input.spec(workshop.plan()));
        print_warnings(options.own_input->input.warnings);
    }
    const std::vector<std::string> timed = timed_among(assignment, request.only);
    std::optional<Estimation> estimation;
    if (can_estimate(workshop) && options.timing && !options.own_input_alone &&
        timed.empty() == request.only.empty()) {
        estimation.emplace(assignment, submission, timed);
    }
    options.on_correctness = [&](Report report) {
        // The estimate says what the counts mean.
        report.counts = estimation && is_correct(report) ? "" : report.counts;
        outputs.terminal.print_correctness(report);
        outputs.terminal.print(advice_after(assignment, submission, report));
    };
    Report report = Checker(workshop, options).check(submission);
    if (estimation) {
        estimation->add_to(report);
    }
    return outputs.finish(report);
}

void add_check(CommandLine& line) {
    auto [check, request] =
        line.add("check", check_command, "Check a solution, time it and mark it",
                 "NAME --solution mine.cpp --no-timing");
    request.which.declare_with_rungs(check);
    request.input.declare(check);
    request.report_files.declare(check);
    check.get_option("--set")->needs("--input");
    check.get_option("--workers")->needs("--input");
    add_no_timing(check, request.no_timing);
    add_value(check, "--case TEXT", request.only, "Run only this case or stage");
    add_value(check, "--replay FILE", request.replay, "Run only a case that an earlier check saved")
        ->excludes("--input", "--case");
    check.add_flag("--gdb", request.gdb, "Run the saved case under gdb")->needs("--replay");
    check.add_flag("--nvcc", request.nvcc, "Without a GPU, also compile with nvcc");
    add_remote(check, request.remote);
}

void add_overview(CommandLine& line) {
    auto [overview, request] =
        line.add("overview", overview_command, "Check every assignment, and end with one table",
                 "--reference tuned");
    overview.add_option("--reference", request.which.rung, "Check this rung, not the skeletons");
    add_no_timing(overview, request.no_timing);
    add_backend(overview, request.which.backend);
}

}  // namespace strand::cli
