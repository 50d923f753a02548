// `strand export`, and `strand autograde`, which the exported packages run.
#include <fmt/format.h>

#include "grader/apps/cli/common.hpp"
#include "grader/apps/platforms/autograde.hpp"
#include "grader/apps/platforms/export.hpp"
#include "grader/apps/release/package.hpp"

namespace strand::cli {
namespace {

using platforms::Platform;

Platform chosen_platform(const Request& request) {
    return request.platform == "gradescope" ? Platform::gradescope : Platform::prairielearn;
}

}  // namespace

int export_command(const Request& request) {
    const Course course = Course::find();
    const Assignment assignment = course.assignment(request.assignment);
    const Platform platform = chosen_platform(request);
    require_place_for_zip(request.output);
    const Bundle package = platforms::make_autograder(
        course, assignment,
        {platform, request.seconds, request.memory_mib, request.image, request.allowed_quotes});
    zip_package(package.files, request.output);

    print_warnings(package.warnings);
    Terminal(STDOUT_FILENO)
        .print(
            fmt::format("wrote {}\n{}\n", request.output,
                        platform == Platform::gradescope
                            ? "Upload it under Configure Autograder, and give it to no student."
                            : "Build and publish the Docker image in its image/ folder, and copy "
                              "its questions/ into your course.") +
            fmt::format("It marks correctness, out of {:g}. docs/platforms.md has the steps.\n",
                        assignment.correctness_points()));
    return 0;
}

int autograde_command(const Request& request) {
    const Course course = Course::find();
    const Assignment assignment = course.assignment(request.assignment);
    platforms::Feedback feedback;
    platforms::autograde(
        assignment, request.solution,
        {course.secret(), static_cast<std::size_t>(request.memory_mib)}, [&](const Report& report) {
            feedback = platforms::feedback_on(assignment, report);
            write_file(request.output, platforms::results_json(chosen_platform(request), feedback));
        });
    const Terminal terminal(STDOUT_FILENO);
    terminal.print(feedback.summary);
    for (const std::string& flag : feedback.flags) {
        terminal.print("flagged: " + flag + "\n");
    }
    return feedback.score ? 0 : 3;
}

}  // namespace strand::cli
