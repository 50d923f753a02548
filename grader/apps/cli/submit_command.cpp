// `strand submit`: check a solution, then pack exactly what was checked.
#include <fmt/format.h>

#include "grader/apps/cli/commands.hpp"
#include "grader/apps/cli/options.hpp"
#include "grader/apps/release/hand_in.hpp"
#include "grader/apps/release/package.hpp"
#include "grader/core/check/check.hpp"

namespace strand::cli {
namespace {

struct SubmitRequest {
    SolutionChoice which;
    std::vector<std::string> write_up;
    std::string output;
    bool no_timing = false;
};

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

int submit_command(const SubmitRequest& request) {
    const Course course = Course::find(technologies());
    if (request.which.file.empty()) {
        course.require_own_copy();
    }
    const Assignment assignment = course.assignment(request.which.assignment);
    const Submission submission = request.which.load(assignment);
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

    ReportOutputs outputs;
    Workshop workshop(assignment, request.which.backend);
    CheckOptions options = {
        .secret = course.secret(), .timing = !request.no_timing, .as_marked = true};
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

}  // namespace

void add_submit(CommandLine& line) {
    auto [submit, request] =
        line.add("submit", submit_command, "Check a solution, and pack it to hand in",
                 "NAME --write-up notes.pdf");
    request.which.declare(submit);
    add_list(submit, "--write-up", request.write_up, "By default writeup.* beside the solution")
        ->type_name("FILE");
    submit.add_option("--out", request.output, "By default NAME-submission.zip beside it")
        ->type_name("FILE");
    add_no_timing(submit, request.no_timing);
}

}  // namespace strand::cli
