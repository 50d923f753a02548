#include "grader/apps/cli/command_line.hpp"

#include "grader/core/toolchain/configured.hpp"

namespace strand::cli {

CommandLine::CommandLine() {
    app_.set_version_flag("--version", "strand " + std::string(configured::version));
    app_.require_subcommand(1);
    app_.footer(
        "Examples:\n"
        "  strand list                              the assignments\n"
        "  strand init course                       a folder of your own to work in\n"
        "  strand check NAME                        check and mark your solution there\n"
        "  strand grade NAME class.zip --out marks  grade a class\n\n"
        "Exit status: 0 all passed, 1 the solution fell short, 2 bad usage or input,\n"
        "3 the machine or the grader failed. `strand COMMAND --help` has examples.");
}

CLI::App& CommandLine::add(const std::string& name, Action action, const std::string& purpose,
                           const std::string& example) {
    CLI::App* const command = app_.add_subcommand(name, purpose);
    command->footer("Example: strand " + name + " " + example);
    actions_[command] = action;
    return *command;
}

CLI::Option* CommandLine::add_name(CLI::App& command) {
    return command.add_option("NAME", request.assignment, "The assignment");
}

void CommandLine::add_backend(CLI::App& command) {
    command
        .add_option("--backend", request.backend,
                    "Where CUDA runs; auto takes a GPU if there is one")
        ->check(CLI::IsMember({"auto", "gpu", "sim"}));
}

void CommandLine::add_solution_options(CLI::App& command) {
    add_name(command)->required();
    command
        .add_option("--solution", request.solution, "A solution; by default the skeleton folder's")
        ->type_name("FILE");
    command.add_option("--reference", request.reference, "A rung of the reference instead")
        ->type_name("RUNG")
        ->excludes("--solution");
    add_list(command, "--input", request.inputs, "An input file of your own")->type_name("FILE");
    add_list(command, "--set", request.settings, "A parameter; the handout lists them")
        ->type_name("KEY=VALUE");
    command.add_option("--workers", request.workers, "Threads or ranks")
        ->check(CLI::Range(1, most_workers));
    add_backend(command);
}

void CommandLine::add_cluster_options(CLI::App& command) {
    command
        .add_option("--hostfile", request.hostfile, "Spread the ranks over these nodes, unconfined")
        ->type_name("FILE")
        ->needs("--workers");
    command.add_option("--launcher", request.launcher, "Start the ranks with this, such as srun")
        ->type_name("COMMAND")
        ->needs("--workers");
}

void CommandLine::add_report_options(CLI::App& command) {
    command.add_option("--json", request.json, "Write the report as JSON")->type_name("FILE");
    command.add_option("--html", request.html, "Write the report as a page")->type_name("FILE");
}

int CommandLine::execute(int count, char** arguments) {
    try {
        app_.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        return app_.exit(error) == 0 ? 0 : bad_usage;
    }
    request.arguments.assign(arguments + 1, arguments + count);
    return actions_.at(app_.get_subcommands().at(0))(request);
}

CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                      const std::string& purpose) {
    return command.add_option(name, values, purpose)->allow_extra_args(false);
}

int execute(int count, char** arguments) {
    CommandLine line;
    add_student_commands(line);
    add_instructor_commands(line);
    return line.execute(count, arguments);
}

}  // namespace strand::cli
