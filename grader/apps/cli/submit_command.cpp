// `strand submit`: check a solution, then pack exactly what was checked.
#include <fmt/format.h>

#include "grader/apps/cli/common.hpp"
#include "grader/apps/release/hand_in.hpp"
#include "grader/apps/release/package.hpp"
#include "grader/core/check/check.hpp"

namespace strand::cli {
namespace {

std::string advice_on_handing_in(const Report& report, bool has_write_up) {
    std::string text;
    if (!has_write_up) {
        text +=
            "warning: there is no write-up in it. Save yours as writeup.md or writeup.pdf beside "
            "the solution, and submit again.\n";
    }
    if (!report.score) {
        text += "warning: the solution could not be checked here; the reason is above.\n";
    } else if (is_failure(report.verdict)) {
        text +=
            fmt::format("warning: the solution does not pass yet ({}).\n", name_of(report.verdict));
    }
    return text + "Nothing has been sent: upload this file to your course's platform.\n";
}

}  // namespace

int submit_command(const Request& request) {
    const Course course = Course::find();
    if (request.solution.empty()) {
        course.require_own_copy();
    }
    const Assignment assignment = course.assignment(request.assignment);
    const Submission submission = chosen_submission(assignment, request);
    const fs::path folder = fs::absolute(submission.label).parent_path();
    const std::vector<fs::path> write_up =
        request.write_up.empty()
            ? find_write_up(folder)
            : std::vector<fs::path>(request.write_up.begin(), request.write_up.end());
    const FileSet files = files_to_hand_in(assignment, submission, write_up);
    const fs::path archive = request.output.empty()
                                 ? fs::proximate(folder / (assignment.name + "-submission.zip"))
                                 : fs::path(request.output);
    require_place_for_zip(archive);

    ReportOutputs outputs(request);
    Workshop workshop(assignment, choose_backend(assignment, request.backend));
    CheckOptions options = {.secret = course.secret(), .timing = !request.no_timing, .nvcc = true};
    options.on_correctness = [&](const Report& report) {
        outputs.terminal().print_correctness(report);
    };
    const Report report = Checker(workshop, options).check(submission);
    const int status = outputs.finish(report);

    // Unfinished work still earns the marks of its finished stages, so it is packed too.
    zip_package(files, archive);
    std::string listing = fmt::format("\nPacked {}:\n", archive.string());
    for (const auto& [path, contents] : files) {
        listing += fmt::format("  {} ({})\n", path.string(), counted(contents.size(), "byte"));
    }
    outputs.terminal().print(listing + advice_on_handing_in(report, !write_up.empty()));
    return status;
}

}  // namespace strand::cli
