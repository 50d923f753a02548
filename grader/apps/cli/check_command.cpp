// `strand check` and `strand overview`.
#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/cli/advice.hpp"
#include "grader/apps/cli/common.hpp"
#include "grader/core/check/check.hpp"
#include "grader/core/check/shrink.hpp"
#include "grader/harness/wire.hpp"

namespace strand::cli {
namespace {

/// Runs one case under gdb, on this terminal and outside the sandbox: it is the user's own code.
int debug(Workshop& workshop, const Submission& submission, const Trial& trial) {
    const auto gdb = find_program("gdb");
    if (!gdb) {
        throw MachineError("gdb is not installed. Install the package gdb.");
    }
    const Program program = workshop.builder().build(
        submission, workshop.assignment().uses.cuda ? Flavour::sim : Flavour::debug);
    if (program.verdict != Verdict::pass) {
        Terminal(STDERR_FILENO).print(build_failure(program).message);
        return 1;
    }
    const auto folder = workshop.workspace().private_folder();
    const fs::path replay = folder->path() / "replay";
    const harness::CaseHeader header = {.workers = trial.input.workers};
    write_file(replay, wire::to_bytes(std::uint64_t{sizeof header}) + wire::to_bytes(header) +
                           read_file(trial.input.file, SIZE_MAX));
    write_files(submission.files, folder->path());

    Command command =
        launch_command(program, workshop.launch_for(trial.input.workers, trial.devices),
                       folder->path(), {*gdb, "--quiet", "--args"});
    command.variables.push_back(fmt::format("{}={}", harness::replay_variable, replay.string()));
    Terminal(STDOUT_FILENO)
        .print("Set breakpoints, such as `break solution" + workshop.assignment().extension() +
               ":20`, then type `run`.\n");
    return run_in_foreground(command) == 0 ? 0 : 1;
}

}  // namespace

int check_command(const Request& request) {
    const Course course = Course::find();
    const Assignment assignment = course.assignment(request.assignment);
    const Submission submission = chosen_submission(assignment, request);
    ReportOutputs outputs(request);
    Workshop workshop(assignment, choose_backend(assignment, request.backend));

    CheckOptions options = {.secret = course.secret(),
                            .only = request.only,
                            .timing = !request.no_timing,
                            .nvcc = request.nvcc};
    if (!request.replay.empty()) {
        options.own_input = load_saved_trial(workshop, request.replay);
        options.own_input_alone = true;
        if (request.gdb) {
            return debug(workshop, submission, *options.own_input);
        }
    } else if (!request.inputs.empty()) {
        options.own_input = import_trial(workshop, user_spec(assignment, request));
        print_warnings(options.own_input->input);
    }
    options.on_correctness = [&](const Report& report) {
        outputs.terminal().print_correctness(report);
        outputs.terminal().print(advice_after(assignment, submission, report));
    };
    return outputs.finish(Checker(workshop, options).check(submission));
}

int overview_command(const Request& request) {
    const Course course = Course::find();
    const Terminal terminal(STDOUT_FILENO);
    std::vector<Report> reports;
    int status = 0;
    for (const Assignment& assignment : chosen_assignments(course, request)) {
        Workshop workshop(assignment, choose_backend(assignment, request.backend));
        const Report report = Checker(workshop, {.secret = course.secret(),
                                                 .timing = !request.no_timing,
                                                 .correctness = {.counts = false}})
                                  .check(chosen_submission(assignment, request));
        terminal.print_correctness(report);
        terminal.print_conclusion(report);
        terminal.print("\n");
        status = std::max(status, report.exit_status());
        reports.push_back(report);
    }
    terminal.print(overview_table(reports));
    return status;
}

}  // namespace strand::cli
