// `strand prepare`: leaves `./strand` and `compile_commands.json` in a skeleton's folder.
#include "grader/apps/cli/commands.hpp"
#include "grader/core/toolchain/editor.hpp"

namespace strand::cli {
namespace {

/// A file of that name that is no link is someone's own, and stays.
void link_to_strand(const fs::path& link) {
    const fs::path program = fs::read_symlink("/proc/self/exe");
    std::error_code error;
    if (fs::is_symlink(link) && !fs::equivalent(link, program, error)) {
        fs::remove(link);
    }
    if (!fs::exists(link)) {
        fs::create_symlink(fs::proximate(program, link.parent_path()), link, error);
        if (error && !fs::exists(link)) {
            print_warnings({"cannot make the link ./strand: " + error.message() + ". Type " +
                            program.string() + " in its place."});
        }
    }
}

int prepare_command(const std::string& name) {
    for (const Assignment& assignment : chosen_assignments(this_course(), name)) {
        const fs::path folder = assignment.skeleton().parent_path();
        // A check needs neither file, and must work in a course that is read-only.
        if (::access(folder.c_str(), W_OK) != 0) {
            continue;
        }
        link_to_strand(folder / "strand");
        // Editors read everything again when this file is touched.
        const fs::path file = folder / "compile_commands.json";
        if (const std::string text =
                compile_commands(assignment, make_plan(assignment, "sim", false));
            !fs::exists(file) || read_file(file) != text) {
            write_file(file, text);
        }
    }
    return 0;
}

}  // namespace

void add_prepare(CommandLine& line) {
    auto [command, name] =
        line.add("prepare", prepare_command,
                 "Put ./strand and compile_commands.json in a skeleton's folder", "NAME");
    add_name(command, name);
}

}  // namespace strand::cli
