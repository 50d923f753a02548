// Runs `strand`, and turns what it throws into a message and an exit status.
#include <fmt/format.h>

#include <iostream>

#include "grader/apps/cli/commands.hpp"
#include "grader/core/toolchain/configured.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/shell_words.hpp"
#include "grader/support/text.hpp"

namespace strand::cli {
namespace {

[[maybe_unused]] void add_unbuilt(CommandLine& line, const std::string& name) {
    const auto refuse = [name]() -> int {
        throw InputError(fmt::format(
            "`strand {}` is for instructors, and a student's bundle does not build it unasked. "
            "Use the instructor's copy of the course, or run `make -C {} instructor`.",
            name, as_argument(source_of_build())));
    };
    line.add(name, refuse, "", "").group("")->prefix_command()->set_help_flag();
}

void add_instructor_commands(CommandLine& line) {
    if constexpr (STRAND_INSTRUCTOR != 0) {
        for (const auto add : {add_init, add_new, add_verify, add_release, add_docs, add_grade,
                               add_totals, add_server_commands, add_export, add_autograde,
                               add_skeleton, add_handout, add_card}) {
            add(line);
        }
    } else {
        for (const char* name :
             {"init", "new", "verify", "release", "docs", "grade", "totals", "export", "autograde",
              "skeleton", "handout", "enrol", "serve", "token", "backup", "card"}) {
            add_unbuilt(line, name);
        }
    }
}

int execute(int count, char** arguments) {
    CommandLine line;
    for (int index = 1; index < count; ++index) {
        line.typed += " " + printable(quoted_for_shell(arguments[index]));
        if (line.words_after_dashes == 0 && std::string_view(arguments[index]) == "--") {
            line.words_after_dashes = count - index - 1;
        }
    }
    line.app.set_version_flag("--version", "strand " + std::string(configured::version));
    line.app.require_subcommand(1);
    line.app.footer(
        "Examples:\n"
        "  strand list                              the assignments\n"
        "  strand init course                       a folder of your own to work in\n"
        "  strand check NAME                        check and mark your solution there\n"
        "  strand grade NAME class.zip --out marks  grade a class\n\n"
        "Exit status: 0 all passed, 1 the solution fell short, 2 bad usage or input,\n"
        "3 the machine or the grader failed. `strand COMMAND --help` has examples.");
    for (const auto declare :
         {add_list, add_doctor, add_check, add_watch, add_hint, add_prepare, add_run, add_bench,
          add_submit, add_update, add_login, add_sim, add_overview, add_instructor_commands}) {
        declare(line);
    }
    try {
        line.app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        return line.app.exit(error) == 0 ? 0 : bad_usage;
    }
    return line.status;
}

int report_error(const std::exception& error, int status) {
    std::cerr << "strand: " << printable(error.what()) << '\n';
    return status;
}

}  // namespace
}  // namespace strand::cli

int main(int count, char** arguments) {
    using namespace strand;
    using namespace strand::cli;
    try {
        reach_conda_programs();
        keep_off_timing_cores();
        catch_interrupts();
        const ProgressDisplay display;
        return execute(count, arguments);
    } catch (const Interrupted& interruption) {
        return 128 + interruption.signal;
    } catch (const InputError& error) {
        return report_error(error, bad_usage);
    } catch (const std::exception& error) {
        return report_error(error, machine_failed);
    }
}
