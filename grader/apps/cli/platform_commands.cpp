// `strand export`, and `strand autograde`, which the exported packages run.
#include <fmt/format.h>

#include "grader/apps/cli/commands.hpp"
#include "grader/apps/cli/options.hpp"
#include "grader/apps/platforms/autograde.hpp"
#include "grader/apps/platforms/export.hpp"
#include "grader/apps/release/package.hpp"

namespace strand::cli {
namespace {

using platforms::Platform;

/// What both commands take.
struct PlatformChoice {
    std::string platform_name;
    std::string assignment;
    int memory_mib = 0;

    void declare(CLI::App& command) {
        command.add_option("PLATFORM", platform_name, "The course platform")
            ->check(CLI::IsMember({"gradescope", "prairielearn"}))
            ->required();
        add_name(command, assignment)->required();
        command.add_option("--memory", memory_mib, "The platform's memory limit")
            ->type_name("MIB")
            ->check(CLI::Range(256, 1 << 20));
    }

    [[nodiscard]] Platform platform() const {
        return platform_name == "gradescope" ? Platform::gradescope : Platform::prairielearn;
    }
};

struct ExportRequest {
    PlatformChoice which;
    std::string output;
    std::string image;
    std::vector<std::string> allowed_quotes;
    int seconds = platforms::ExportOptions().seconds;
};

struct AutogradeRequest {
    PlatformChoice which;
    std::string folder;
    std::string output;
};

int export_command(const ExportRequest& request) {
    const Course course = Course::find(technologies());
    const Assignment assignment = course.assignment(request.which.assignment);
    const Platform platform = request.which.platform();
    require_place_for_zip(request.output);
    const Bundle package =
        platforms::make_autograder(course, assignment,
                                   {platform, request.seconds, request.which.memory_mib,
                                    request.image, request.allowed_quotes});
    zip_package(package.files, request.output);

    print_warnings(package.warnings);
    Terminal(STDOUT_FILENO)
        .print(
            fmt::format("wrote {}\n{}\n", request.output,
                        platform == Platform::gradescope
                            ? "Upload it under Configure Autograder, and give it to no student."
                            : "Build and publish the Docker image in its image/ folder, and copy "
                              "its questions/ into your course.") +
            fmt::format(
                "It marks correctness, out of {:g}. docs/instructors/platforms.md has the steps.\n",
                assignment.correctness_points()));
    return 0;
}

int autograde_command(const AutogradeRequest& request) {
    const Course course = Course::find(technologies());
    const Assignment assignment = course.assignment(request.which.assignment);
    platforms::Feedback feedback;
    platforms::autograde(
        assignment, request.folder,
        {course.secret(), static_cast<std::size_t>(request.which.memory_mib)},
        [&](const Report& report) {
            feedback = platforms::feedback_on(assignment, report);
            write_file(request.output, platforms::results_json(request.which.platform(), feedback));
        });
    const Terminal terminal(STDOUT_FILENO);
    terminal.print(feedback.summary);
    for (const std::string& flag : feedback.flags) {
        terminal.print("flagged: " + flag + "\n");
    }
    return feedback.score ? 0 : 3;
}

}  // namespace

void add_export(CommandLine& line) {
    auto [command, request] =
        line.add("export", export_command, "Make a course platform's autograder",
                 "gradescope NAME --out autograder.zip");
    request.which.declare(command);
    command.add_option("--out", request.output, "The zip file to write")
        ->type_name("FILE")
        ->required();
    command.add_option("--seconds", request.seconds, "The platform's time limit; by default 600")
        ->check(CLI::Range(4, 2400));
    command.add_option("--image", request.image, "The name of PrairieLearn's Docker image");
    add_allowed_quotes(command, request.allowed_quotes);
}

void add_autograde(CommandLine& line) {
    auto [command, request] =
        line.add("autograde", autograde_command, "Mark one hand-in, as an exported autograder does",
                 "gradescope NAME submission --memory 768 --out results.json");
    request.which.declare(command);
    command.get_option("--memory")->required();
    command.add_option("FOLDER", request.folder, "What the student handed in")->required();
    command.add_option("--out", request.output, "The platform's results file")
        ->type_name("FILE")
        ->required();
}

}  // namespace strand::cli
