// The table of marks in a handout, which is written from `assignment.toml`.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/apps/release/package.hpp"
#include "grader/apps/release/release.hpp"
#include "grader/support/markdown/markdown.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr std::string_view marks_begin = "<!-- BEGIN MARKS";
constexpr std::string_view marks_end = "<!-- END MARKS";

std::string workers_of(const Recipe& workload, const Assignment& assignment) {
    if (assignment.extension() == ".cu") {
        return workload.workers == 1 ? "one GPU" : counted(workload.workers, "rank") + " with GPUs";
    }
    const bool has_ranks = !workload.one_rank && std::ranges::any_of(assignment.technologies,
                                                                     &Technology::sends_messages);
    return counted(workload.workers, has_ranks ? "rank" : "thread") +
           (workload.workers == 1 ? "" : ", at most one a core");
}

std::string input_of(const Recipe& workload) {
    std::string settings;
    for (const auto& [key, value] : workload.settings.values) {
        settings += fmt::format("{}{} = {}", settings.empty() ? "" : ", ", key, value);
    }
    return table_cell(workload.about.empty() ? settings : workload.about);
}

std::string speed_section(const Assignment& assignment) {
    const SpeedMarks& speed = assignment.speed;
    const bool are_equal =
        assignment.scalings.empty() &&
        std::ranges::all_of(assignment.timed, [](const TimedCase& one) { return one.weight == 1; });
    const auto points_for = [&](double weight) {
        return are_equal ? ""
                         : fmt::format(" ({:.3g} points)", assignment.speed_points_for(weight));
    };
    std::string text = fmt::format(
        "\nSpeed counts once every stage passes. Your time is compared with that of the reference "
        "`{}` on the same machine.\nUp to {:g} times its time earns all {:g} points, {:.3g} times "
        "earns half, and {:g} times or more earns none.{}\n\n"
        "| Timed workload | Workers | Input |\n|---|---|---|\n",
        speed.target, speed.full_at, speed.points, std::sqrt(speed.full_at * speed.zero_at),
        speed.zero_at,
        are_equal && assignment.timed.size() > 1 ? " The workloads count equally." : "");
    for (const TimedCase& workload : assignment.timed) {
        text += fmt::format("| `{}`{} | {} | {} |\n", workload.name, points_for(workload.weight),
                            workers_of(workload, assignment), input_of(workload));
    }
    for (const Scaling& scaling : assignment.scalings) {
        text += fmt::format(
            fmt::runtime(scaling.strict ? "| `{0}`{1} | | Your speed-up from `{3}` to `{2}`. About "
                                          "as much as the reference's earns "
                                          "all these points, and none at all earns next to none |\n"
                                        : "| `{0}`{1} | | Scaling: your time on `{2}`, against the "
                                          "one that you would have if you "
                                          "gained as much from `{3}` as the reference does |\n"),
            scaling.name, points_for(scaling.weight), scaling.to, scaling.from);
    }
    return text;
}

std::string case_section(const Assignment& assignment) {
    std::string rows;
    for (const Stage& stage : assignment.stages) {
        if (stage.given || !assignment.marks_case_by_case(stage.name)) {
            continue;
        }
        double all = 0;
        for (const Case& one : assignment.cases) {
            all += one.stage == stage.name ? one.weight.value_or(1) : 0;
        }
        for (const Case& one : assignment.cases) {
            if (one.stage == stage.name) {
                rows += fmt::format("| `{}` | `{}` | {:.3g} |\n", stage.name, one.name,
                                    stage.points * one.weight.value_or(1) / all);
            }
        }
    }
    return rows.empty() ? ""
                        : "\nIn a stage that is marked case by case, each case earns its points "
                          "once it and its hidden copies pass.\n\n"
                          "| Stage | Case | Points |\n|---|---|--:|\n" +
                              rows;
}

std::string marks_block(const Assignment& assignment, const std::string& cases) {
    std::string text = fmt::format(
        "{}: written by strand handout, from assignment.toml -->\n\n"
        "| TODO | Stage | Task | Points |\n|---|---|---|--:|\n",
        marks_begin);
    int todo = 0;
    for (const Stage& stage : assignment.stages) {
        text += fmt::format("| {} | `{}` | {}{} | {:g} |\n", ++todo, stage.name,
                            table_cell(stage.title),
                            stage.given                                 ? " (given)"
                            : assignment.marks_case_by_case(stage.name) ? " (marked case by case)"
                                                                        : "",
                            stage.points);
    }
    const bool is_timed = !assignment.timed.empty();
    if (is_timed) {
        text += fmt::format("| | | Speed | {:g} |\n", assignment.speed.points);
    }
    text += fmt::format("| | | **Total** | **{:g}** |\n",
                        assignment.correctness_points() + assignment.speed.points);
    return fmt::format("{}{}{}\n{} -->\n", text, cases, is_timed ? speed_section(assignment) : "",
                       marks_end);
}

}  // namespace

std::optional<std::string> with_current_marks(const Assignment& assignment,
                                              std::string_view handout) {
    return with_block(assignment.handout(), handout, marks_begin, marks_end,
                      marks_block(assignment, case_section(assignment)));
}

bool has_stale_marks(const Assignment& assignment) {
    const std::string handout = read_file(assignment.handout());
    // The first release did not list the cases, and what it wrote is still true.
    return with_current_marks(assignment, handout).value_or(handout) != handout &&
           with_block(assignment.handout(), handout, marks_begin, marks_end,
                      marks_block(assignment, "")) != handout;
}

}  // namespace strand
