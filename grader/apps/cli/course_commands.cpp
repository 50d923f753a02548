// `strand list`, `strand skeleton`, `strand handout` and `strand verify`.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grader/apps/cli/common.hpp"
#include "grader/apps/verify/handout.hpp"
#include "grader/apps/verify/verify.hpp"
#include "grader/core/course/skeleton.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/sha256.hpp"

namespace strand::cli {
namespace {

std::string technologies(const Uses& uses) {
    std::vector<std::string_view> names;
    for (const auto& [used, name] : {std::pair{uses.threads, "threads"},
                                     {uses.cuda, "CUDA"},
                                     {uses.thrust, "Thrust"},
                                     {uses.mpi, "MPI"}}) {
        if (used) {
            names.emplace_back(name);
        }
    }
    return fmt::to_string(fmt::join(names, ", "));
}

void describe(const Assignment& assignment, const Terminal& terminal) {
    terminal.print(fmt::format("{}: {}\n{}\nHandout: {}\nRungs: {}\n", assignment.name,
                               assignment.title, assignment.summary,
                               fs::proximate(assignment.handout()).string(),
                               fmt::join(assignment.ladder, ", ")));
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
    terminal.print(marks);

    Table cases = {{"case", "stage", "workers", "about"}};
    for (const Case& one : assignment.cases) {
        cases.push_back({one.name, one.stage, std::to_string(one.workers), one.about});
    }
    for (const Recipe& one : assignment.timed) {
        cases.push_back({one.name, speed_stage, fmt::format("up to {}", one.workers), one.about});
    }
    terminal.print(cases);
}

}  // namespace

int list_command(const Request& request) {
    const Terminal terminal(STDOUT_FILENO);
    const std::vector<Assignment> assignments = chosen_assignments(Course::find(), request);
    if (!request.assignment.empty()) {
        describe(assignments[0], terminal);
        return 0;
    }
    Table table = {{"assignment", "uses", "about"}};
    for (const Assignment& assignment : assignments) {
        table.push_back({assignment.name, technologies(assignment.uses), assignment.summary});
    }
    terminal.print(table);
    return 0;
}

int skeleton_command(const Request& request) {
    const Course course = Course::find();
    course.require_own_copy();
    for (const Assignment& assignment : chosen_assignments(course, request)) {
        const fs::path file = assignment.skeleton();
        const std::string text = make_skeleton(assignment);
        fs::create_directories(file.parent_path());
        if (fs::exists(file) && read_file(file) == text) {
            continue;
        }
        std::string kept;
        if (fs::exists(file)) {
            // It may hold someone's work.
            const std::string old_text = read_file(file);
            const fs::path backup =
                cache_directory() /
                fmt::format("replaced-{}{}", sha256(old_text).substr(0, 8), assignment.extension());
            write_file(backup, old_text);
            kept = fmt::format("; what it held is in {}", backup.string());
        }
        write_file(file, text);
        Terminal(STDOUT_FILENO)
            .print(fmt::format("wrote {}{}\n", fs::proximate(file).string(), kept));
    }
    return 0;
}

int handout_command(const Request& request) {
    const Course course = Course::find();
    course.require_own_copy();
    for (const Assignment& assignment : chosen_assignments(course, request)) {
        const fs::path file = fs::proximate(assignment.handout());
        const std::string old_text = read_file(file);
        const std::optional<std::string> text = with_current_marks(assignment, old_text);
        if (!text) {
            throw InputError(
                fmt::format("{} has no place for the marks. Add the lines `<!-- BEGIN MARKS -->` "
                            "and `<!-- END MARKS -->` where they belong.",
                            file.string()));
        }
        if (*text != old_text) {
            write_file(file, *text);
            Terminal(STDOUT_FILENO).print(fmt::format("wrote {}\n", file.string()));
        }
    }
    return 0;
}

int verify_command(const Request& request) {
    const Terminal terminal(STDOUT_FILENO);
    Tally tally;
    // The misbehaving solutions test the grader, so for a whole course once is enough.
    VerifyOptions options = {request.only, request.nvcc,
                             request.misbehaving || request.assignment.empty()};
    for (const Assignment& assignment : chosen_assignments(Course::find(), request)) {
        verify(assignment, choose_backend(assignment, request.backend), options, terminal, tally);
        options.misbehaving = request.misbehaving;
    }
    if (tally.passed + tally.failed + tally.skipped == 0) {
        throw InputError("--only matches no test. Leave it out to see their names.");
    }
    terminal.print(fmt::format("{} passed, {} failed, {} skipped\n", tally.passed, tally.failed,
                               tally.skipped));
    return tally.failed > 0 ? 1 : 0;
}

}  // namespace strand::cli
