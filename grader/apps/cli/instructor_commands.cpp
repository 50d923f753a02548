#include <fmt/format.h>

#include "grader/apps/cli/commands.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/shell_words.hpp"

namespace strand::cli {
namespace {

void add_unbuilt(CommandLine& line, const std::string& name) {
    const auto refuse = [name]() -> int {
        throw InputError(fmt::format(
            "`strand {}` is for instructors, and a student's bundle does not build it unasked. "
            "Use the instructor's copy of the course, or run `make -C {} instructor`.",
            name, as_argument(source_of_build())));
    };
    line.add(name, refuse, "", "").group("")->prefix_command()->set_help_flag();
}

}  // namespace

void add_instructor_commands(CommandLine& line) {
    if constexpr (STRAND_INSTRUCTOR != 0) {
        for (const auto add : {add_init, add_new, add_verify, add_release, add_docs, add_grade,
                               add_export, add_autograde, add_skeleton, add_handout}) {
            add(line);
        }
    } else {
        for (const char* name : {"init", "new", "verify", "release", "docs", "grade", "export",
                                 "autograde", "skeleton", "handout"}) {
            add_unbuilt(line, name);
        }
    }
}

}  // namespace strand::cli
