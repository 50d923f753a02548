#include "grader/apps/cli/common.hpp"

#include <fmt/format.h>

#include "grader/core/report/html.hpp"
#include "grader/core/report/json.hpp"

namespace strand::cli {

Submission chosen_submission(const Assignment& assignment, const Request& request) {
    if (!request.reference.empty()) {
        return load_rung(assignment, request.reference);
    }
    if (request.solution.empty() && Course(assignment.course_root).is_installed()) {
        print_warnings({"this is the installed skeleton of " + assignment.name +
                        ". Name your file with --solution, or get a copy with `strand init DIR`."});
    }
    return load_submission(assignment, request.solution.empty()
                                           ? fs::proximate(assignment.skeleton())
                                           : fs::path(request.solution));
}

std::vector<Assignment> chosen_assignments(const Course& course, const Request& request) {
    if (!request.assignment.empty()) {
        return {course.assignment(request.assignment)};
    }
    std::vector<Assignment> all = course.assignments();
    if (all.empty()) {
        throw InputError("this course has no assignments yet. Start one with `strand new NAME`.");
    }
    return all;
}

Settings parse_settings(const Request& request) {
    Settings settings;
    for (const std::string_view setting : request.settings) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) {
            throw InputError(
                fmt::format("--set {} has no value. Write --set KEY=VALUE.", printable(setting)));
        }
        settings.values[std::string(trim(setting.substr(0, equals)))] =
            trim(setting.substr(equals + 1));
    }
    return settings;
}

CaseSpec user_spec(const Assignment& assignment, const Request& request) {
    // The judge is another process, and must reach a pipe through this one's descriptors.
    std::vector<std::string> files = request.inputs;
    for (std::string& file : files) {
        if (file == "/dev/stdin" || file.starts_with("/dev/fd/")) {
            file = fmt::format("/proc/{}/fd/{}", ::getpid(),
                               file == "/dev/stdin" ? "0" : fs::path(file).filename().string());
        }
    }
    return {.name = "input",
            .settings = parse_settings(request),
            .files = files,
            .workers = request.workers.value_or(assignment.uses.cuda ? 1 : available_cores())};
}

void print_warnings(const PreparedInput& input) {
    print_warnings(input.warnings);
}

void print_warnings(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        Terminal(STDERR_FILENO).print("strand: warning: " + warning + "\n");
    }
}

ReportOutputs::ReportOutputs(const Request& request)
    : terminal_(request.json == "-" || request.html == "-" ? STDERR_FILENO : STDOUT_FILENO),
      html_path_(request.html) {
    if (!request.json.empty()) {
        json_.emplace(request.json);
    }
    if (!request.html.empty()) {
        html_.emplace(request.html);
    }
}

int ReportOutputs::finish(const Report& report) {
    terminal_.print_conclusion(report);
    if (json_) {
        json_->write(to_json_text(report));
        json_->commit();
    }
    if (html_) {
        html_->write(to_html(report));
        html_->commit();
        if (html_path_ != "-") {
            terminal_.print("With charts, for a browser: " + fs::absolute(html_path_).string() +
                            "\n");
        }
    }
    return report.exit_status();
}

}  // namespace strand::cli
