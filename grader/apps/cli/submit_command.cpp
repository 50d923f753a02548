// `strand submit`: check a solution, then pack exactly what was checked. Or hand it in to the
// server.
#include "grader/apps/cli/commands.hpp"
#include "grader/apps/release/package.hpp"

namespace strand::cli {
namespace {

struct SubmitRequest {
    SolutionChoice which;
    std::vector<fs::path> write_up;
    fs::path output;
    bool no_timing = false;
    bool remote = false;
};

void warn_if_no_write_up(const std::vector<fs::path>& write_up) {
    if (write_up.empty()) {
        Terminal().print(
            "warning: there is no write-up in it. Save yours as writeup.md or writeup.pdf beside "
            "the solution, and submit again.\n");
    }
}

int submit_command(const SubmitRequest& request) {
    const Course course = this_course();
    if (request.which.file.empty()) {
        course.require_own_copy();
    }
    const Assignment assignment = course.assignment(request.which.assignment);
    const Submission submission = request.which.load(assignment);
    const fs::path folder = fs::absolute(submission.label).parent_path();
    const std::vector<fs::path> write_up =
        request.write_up.empty() ? find_write_up(folder) : request.write_up;
    const FileSet files = files_to_hand_in(assignment, submission, write_up);
    if (request.remote) {
        // A check could take it past the deadline.
        const TemporaryDirectory parcel;
        write_files(files, parcel.path() / "files");
        const int status =
            ask_server("submit", course, parcel.path(), {"assignment=" + assignment.name});
        if (status == 0) {
            warn_if_no_write_up(write_up);
        }
        return status;
    }
    const fs::path archive = request.output.empty()
                                 ? fs::proximate(folder / (assignment.name + "-submission.zip"))
                                 : request.output;
    require_place_for_zip(archive);

    Workshop workshop(assignment, request.which.backend);
    workshop.builder().expect_many_solutions();
    const CheckOptions options = {
        .secret = course.secret(), .timing = !request.no_timing, .as_marked = true};
    const Report report = check_aloud(workshop, options, submission);

    // Unfinished work still earns the marks of its finished stages, so it is packed too.
    zip_package(files, archive);
    const Terminal terminal;
    terminal.print("\nPacked {}:\n", archive.string());
    for (const auto& [path, contents] : files) {
        terminal.print("  {} ({})\n", path.string(), counted(contents.size(), "byte"));
    }
    warn_if_no_write_up(write_up);
    if (!report.score) {
        terminal.print("warning: the solution could not be checked here; the reason is above.\n");
    } else if (is_failure(report.verdict)) {
        terminal.print("warning: the solution does not pass yet ({}).\n", name_of(report.verdict));
    }
    terminal.print(
        "Nothing has been sent: upload this file to your course's platform. If the course takes "
        "hand-ins on its server, run `make submit REMOTE=1`.\n");
    return report.exit_status();
}

}  // namespace

void add_submit(CommandLine& line) {
    auto [submit, request] =
        line.add("submit", submit_command, "Check a solution, and pack it to hand in",
                 "NAME --write-up notes.pdf");
    request.which.declare(submit);
    add_value(submit, "--write-up FILE", request.write_up,
              "By default writeup.* beside the solution");
    add_value(submit, "--out FILE", request.output, "By default NAME-submission.zip beside it");
    add_no_timing(submit, request.no_timing);
    add_remote(submit, request.remote);
}

}  // namespace strand::cli
