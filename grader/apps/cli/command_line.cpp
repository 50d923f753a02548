#include "grader/apps/cli/command_line.hpp"

#include "grader/core/toolchain/configured.hpp"
#include "grader/support/shell_words.hpp"
#include "grader/support/text.hpp"

namespace strand::cli {

CommandLine::CommandLine(int count, char** arguments) : count_(count), arguments_(arguments) {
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

CLI::App& CommandLine::add(const std::string& name, std::function<int()> action,
                           const std::string& purpose, const std::string& example) {
    CLI::App* const command = app_.add_subcommand(name, purpose);
    command->footer("Example: strand " + name + " " + example);
    actions_[command] = std::move(action);
    return *command;
}

std::string CommandLine::typed() const {
    std::string command = "strand";
    for (int index = 1; index < count_; ++index) {
        command += " " + quoted_for_shell(arguments_[index]);
    }
    return printable(command);
}

int CommandLine::execute() {
    try {
        app_.parse(count_, arguments_);
    } catch (const CLI::ParseError& error) {
        return app_.exit(error) == 0 ? 0 : bad_usage;
    }
    return actions_.at(app_.get_subcommands().at(0))();
}

}  // namespace strand::cli
