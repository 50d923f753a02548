// `strand init`: a course folder of one's own.
#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/cli/commands.hpp"
#include "grader/apps/cli/options.hpp"
#include "grader/apps/release/course_folder.hpp"

namespace strand::cli {
namespace {

struct InitRequest {
    std::string output;
    std::vector<std::string> assignments;
    std::string source_course;
    bool empty = false;
};

int init_command(const InitRequest& request) {
    if (request.output.empty()) {
        throw InputError("the folder's name is empty. Give one, as in `strand init course`.");
    }
    const Course source = request.source_course.empty()
                              ? Course::own(technologies())
                              : Course(request.source_course, technologies());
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

}  // namespace

void add_init(CommandLine& line) {
    auto [init, request] =
        line.add("init", init_command, "Lay out a course folder to work in", "course");
    init.add_option("DIR", request.output, "A new folder, or a course to add to")->required();
    init.add_option("NAME", request.assignments, "The assignments; by default all");
    init.add_option("--from", request.source_course, "Copy this course or bundle instead")
        ->type_name("DIR");
    init.add_flag("--empty", request.empty, "Copy no assignment")->excludes("NAME");
}

}  // namespace strand::cli
