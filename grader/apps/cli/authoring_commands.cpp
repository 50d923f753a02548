// `strand init` and `strand new`: a course folder of one's own, and an assignment in it.
#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/cli/common.hpp"
#include "grader/apps/release/course_folder.hpp"
#include "grader/apps/release/scaffold.hpp"

namespace strand::cli {

int init_command(const Request& request) {
    if (request.output.empty()) {
        throw InputError("the folder's name is empty. Give one, as in `strand init course`.");
    }
    const Course source =
        request.source_course.empty() ? Course::own() : Course(request.source_course);
    const std::vector<Assignment> assignments =
        request.empty ? std::vector<Assignment>() : source.assignments(request.assignments);
    const std::size_t added = lay_out_course(source, assignments, request.output);

    const bool has_answers = std::ranges::any_of(
        assignments, [](const Assignment& one) { return one.has_rung("baseline"); });
    Terminal(STDOUT_FILENO)
        .print(fmt::format(
            "added {} to {}: {}{}\nIn that folder, start with `{}`.\n", counted(added, "file"),
            request.output, counted(assignments.size(), "assignment"),
            has_answers ? " with references, so keep it from students" : "",
            assignments.empty() ? "strand new NAME"
                                : "make -C skeletons/" + assignments[0].name + " check"));
    return 0;
}

int new_command(const Request& request) {
    const Assignment assignment =
        scaffold_assignment(Course::find(), request.assignment, request.kind);
    const auto shown = [](const fs::path& folder) { return fs::proximate(folder).string() + "/"; };
    const Terminal terminal(STDOUT_FILENO);
    terminal.print(
        Table{{"wrote", "with"},
              {shown(assignment.folder()), "the handout, the cases, the driver and the judge"},
              {shown(assignment.rung("baseline").parent_path()), "the rungs baseline and tuned"},
              {shown(assignment.skeleton().parent_path()), "the skeleton, made from baseline"}});
    terminal.print(fmt::format(
        "Test it with `strand verify {}`. docs/first-assignment.md shows how to make it yours.\n",
        assignment.name));
    return 0;
}

}  // namespace strand::cli
