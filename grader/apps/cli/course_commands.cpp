// `strand list` and `strand prepare`: what a course holds, and readying it for work.
#include <fmt/ranges.h>

#include "grader/apps/cli/commands.hpp"
#include "grader/apps/release/bundle_record.hpp"
#include "grader/core/toolchain/editor.hpp"

namespace strand::cli {
namespace {

void describe(const Assignment& assignment, const std::string& due) {
    Terminal().print("{}: {}\n{}\nHandout: {}\n{}Version: {}\nRungs: {}\n", assignment.name,
                     assignment.title, assignment.summary,
                     fs::proximate(assignment.handout()).string(),
                     due.empty() ? "" : "Due: " + due + "\n", assignment.version,
                     fmt::join(assignment.ladder, ", "));
    Table marks = {{"marks", "for"}};
    for (const Stage& stage : assignment.stages) {
        marks.push_back({fmt::format("{:g}", stage.points),
                         fmt::format("TODO {}: {}{}", marks.size(), stage.title,
                                     stage.given ? " (given)" : "")});
    }
    if (const SpeedMarks& speed = assignment.speed; speed.points > 0) {
        marks.push_back(
            {fmt::format("{:g}", speed.points),
             fmt::format("Speed: all up to {:g} times the time of '{}', none from {:g} times",
                         speed.full_at, speed.target, speed.zero_at)});
    }
    Terminal().print(marks);

    Table cases = {{"case", "stage", "workers", "about"}};
    for (const Case& one : assignment.cases) {
        cases.push_back({one.name, one.stage, std::to_string(one.workers), one.about});
    }
    for (const Recipe& one : assignment.timed) {
        cases.push_back({one.name, speed_stage, fmt::format("up to {}", one.workers), one.about});
    }
    Terminal().print(cases);
}

int list_command(const std::string& name) {
    const Course course = this_course();
    const std::vector<Assignment> assignments = chosen_assignments(course, name);
    std::map<std::string, std::string> deadlines;
    try {
        deadlines = deadlines_of(course);
    } catch (const InputError& error) {
        print_warnings({std::string("no deadlines are shown: ") + error.what()});
    }
    if (!name.empty()) {
        describe(assignments[0], deadlines[name]);
        return 0;
    }
    const bool has_deadlines = !deadlines.empty();
    Table table = {{"assignment", "uses", "due", "about"}};
    for (const Assignment& assignment : assignments) {
        table.push_back({assignment.name, fmt::to_string(fmt::join(assignment.uses, ", ")),
                         deadlines[assignment.name], assignment.summary});
    }
    for (auto& row : table) {
        if (!has_deadlines) {
            row.erase(row.begin() + 2);
        }
    }
    Terminal().print(table);
    return 0;
}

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

/// Leaves `./strand` and `compile_commands.json` in a skeleton's folder.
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

void add_list(CommandLine& line) {
    auto [command, name] =
        line.add("list", list_command, "List the assignments, or one's marks and cases", "NAME");
    add_name(command, name);
}

void add_prepare(CommandLine& line) {
    auto [command, name] =
        line.add("prepare", prepare_command,
                 "Put ./strand and compile_commands.json in a skeleton's folder", "NAME");
    add_name(command, name);
}

}  // namespace strand::cli
