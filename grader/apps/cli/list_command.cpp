// `strand list`.
#include <fmt/ranges.h>

#include "grader/apps/cli/commands.hpp"

namespace strand::cli {
namespace {

void describe(const Assignment& assignment) {
    Terminal().print("{}: {}\n{}\nHandout: {}\nRungs: {}\n", assignment.name, assignment.title,
                     assignment.summary, fs::proximate(assignment.handout()).string(),
                     fmt::join(assignment.ladder, ", "));
    Table marks = {{"marks", "for"}};
    for (const Stage& stage : assignment.stages) {
        marks.push_back({fmt::format("{:g}", stage.points),
                         fmt::format("TODO {}: {}", marks.size(), stage.title)});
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
    const std::vector<Assignment> assignments = chosen_assignments(this_course(), name);
    if (!name.empty()) {
        describe(assignments[0]);
        return 0;
    }
    Table table = {{"assignment", "uses", "about"}};
    for (const Assignment& assignment : assignments) {
        table.push_back({assignment.name, fmt::to_string(fmt::join(assignment.uses, ", ")),
                         assignment.summary});
    }
    Terminal().print(table);
    return 0;
}

}  // namespace

void add_list(CommandLine& line) {
    auto [command, name] =
        line.add("list", list_command, "List the assignments, or one's marks and cases", "NAME");
    add_name(command, name);
}

}  // namespace strand::cli
