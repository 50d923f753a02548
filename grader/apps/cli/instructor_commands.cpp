#include "grader/apps/cli/commands.hpp"

namespace strand::cli {

void add_instructor_commands(CommandLine& line) {
    for (const auto add : {add_new, add_verify, add_release, add_docs, add_grade, add_export,
                           add_autograde, add_skeleton, add_handout}) {
        add(line);
    }
}

}  // namespace strand::cli
