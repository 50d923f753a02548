// `strand release`: the student bundle.
#include <fmt/format.h>

#include "grader/apps/cli/commands.hpp"
#include "grader/apps/cli/options.hpp"
#include "grader/apps/release/bundle.hpp"
#include "grader/apps/release/package.hpp"

namespace strand::cli {
namespace {

struct ReleaseRequest {
    std::vector<std::string> assignments;
    std::vector<std::string> allowed_quotes;
    std::string output;
    bool prebuilt = false;
    bool no_timing = false;
};

int release_command(const ReleaseRequest& request) {
    const Course course = Course::find(technologies());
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

}  // namespace

void add_release(CommandLine& line) {
    auto [release, request] =
        line.add("release", release_command, "Make the students' bundle, with no answers in it",
                 "--out ../handout");
    release.add_option("NAME", request.assignments, "The assignments; by default all");
    release.add_option("--out", request.output, "A new folder, or a .zip or .tar.gz file")
        ->type_name("DIR")
        ->required();
    release.add_flag("--prebuilt", request.prebuilt, "Include each target rung as a program");
    release.add_flag("--no-timing", request.no_timing, "Record no expected speed-ups");
    add_allowed_quotes(release, request.allowed_quotes);
}

}  // namespace strand::cli
