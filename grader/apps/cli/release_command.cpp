// `strand release`: the student bundle.
#include <fmt/format.h>

#include "grader/apps/cli/common.hpp"
#include "grader/apps/release/bundle.hpp"
#include "grader/apps/release/package.hpp"

namespace strand::cli {

int release_command(const Request& request) {
    const Course course = Course::find();
    const std::vector<Assignment> assignments = course.assignments(request.assignments);
    const bool is_archive = request.output.ends_with(".zip") || request.output.ends_with(".tar.gz");
    is_archive ? require_place_for_zip(request.output) : require_place_for_folder(request.output);

    const Bundle bundle =
        make_bundle(course, assignments,
                    {.recording = {.timing = !request.no_timing, .prebuilt = request.prebuilt},
                     .allowed_quotes = request.allowed_quotes});
    if (is_archive) {
        FileSet in_one_folder;
        for (const auto& [path, contents] : bundle.files) {
            in_one_folder["strand" / path] = contents;
        }
        zip_package(in_one_folder, request.output);
    } else {
        write_package(bundle.files, request.output);
    }
    print_warnings(bundle.warnings);
    Terminal(STDOUT_FILENO)
        .print(fmt::format("wrote {}: {}, {}\n", request.output,
                           counted(assignments.size(), "assignment"),
                           counted(bundle.files.size(), "file")));
    return 0;
}

}  // namespace strand::cli
