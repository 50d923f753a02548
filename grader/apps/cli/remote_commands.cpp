// `strand login`, and what `--remote` does. The program strand-remote talks to the server.
#include "grader/apps/cli/commands.hpp"
#include "grader/core/check/shrink.hpp"
#include "grader/core/report/json.hpp"

namespace strand::cli {
namespace {

Command remote_command(const std::string& errand, const Course& course, const fs::path& folder) {
    return {
        .arguments = {built_helper("strand-remote", "the client"), errand, course.root(), folder},
        .captures_stdout = false,
        .captures_stderr = false};
}

int login_command(const std::string& address) {
    Command command = remote_command("login", this_course(), "");
    command.arguments.push_back("address=" + address);
    return run_in_foreground(command);
}

}  // namespace

CLI::Option* add_remote(CLI::App& command, bool& remote) {
    CLI::Option* const flag = command.add_flag("--remote", remote, "Use the course's server");
    for (const char* local : {"--input", "--set", "--workers", "--replay", "--peer", "--full",
                              "--out", "--hostfile", "--launcher"}) {
        if (CLI::Option* const option = command.get_option_no_throw(local)) {
            flag->excludes(option);
        }
    }
    return flag->needs("NAME");
}

int ask_server(const std::string& errand, const Course& course, const fs::path& folder,
               const Arguments& options) {
    Command command = remote_command(errand, course, folder);
    command.arguments += options;
    return run(command).status;
}

int report_from_server(const std::string& errand, const CheckRequest& request,
                       const std::vector<std::string>& rungs) {
    const Course course = this_course();
    const Assignment assignment = course.assignment(request.which.assignment);
    const Submission submission = request.which.load(assignment);
    ReportOutputs outputs(request.report_files);
    Arguments options = {"assignment=" + assignment.name,
                         "version=" + assignment.version,
                         "main=" + submission.main.string(),
                         "label=" + submission.label,
                         "command=" + command_to_check(assignment, submission),
                         "backend=" + request.which.backend,
                         request.no_timing ? "timing=no" : "timing=yes"};
    for (const std::string& name : request.only) {
        options.push_back("case=" + name);
    }
    for (const std::string& name : rungs) {
        options.push_back("rung=" + name);
    }
    const TemporaryDirectory folder;
    write_files(submission.files, folder.path() / "files");
    if (const int status = ask_server(errand, course, folder.path(), options); status != 0) {
        return status;
    }
    const std::optional<Report> report = report_from_json(read_file(folder.path() / "report.json"));
    if (!report) {
        throw MachineError("the server's report cannot be read. Run `make`, and try again.");
    }
    outputs.terminal.print_correctness(*report);
    outputs.terminal.print(advice_after(assignment, submission, *report));
    return outputs.finish(*report);
}

void add_login(CommandLine& line) {
    auto [login, address] =
        line.add("login", login_command, "Give your token for the course's server, once", "");
    login.add_option("ADDRESS", address, "The server's; by default the one that the course names");
}

}  // namespace strand::cli
