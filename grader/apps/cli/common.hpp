/// \file
/// What several commands make of the same options.
#pragma once

#include <optional>

#include "grader/apps/cli/request.hpp"
#include "grader/core/check/workshop.hpp"
#include "grader/core/course/course.hpp"
#include "grader/core/report/terminal.hpp"

namespace strand::cli {

/// `--solution`, `--reference`, or else the skeleton folder's solution.
Submission chosen_submission(const Assignment& assignment, const Request& request);

/// The named assignment, or all if none is named.
std::vector<Assignment> chosen_assignments(const Course& course, const Request& request);

Settings parse_settings(const Request& request);

/// `--input`, `--set` and `--workers`.
CaseSpec user_spec(const Assignment& assignment, const Request& request);

/// Prints the judge's warnings about an input on standard error.
void print_warnings(const PreparedInput& input);
void print_warnings(const std::vector<std::string>& warnings);

/// Where a report goes: the terminal, `--json` and `--html`. A path that cannot be written is
/// refused at once, before any work.
class ReportOutputs {
public:
    explicit ReportOutputs(const Request& request);

    [[nodiscard]] const Terminal& terminal() const { return terminal_; }

    /// Prints the report's conclusion, writes the files and returns the exit status.
    int finish(const Report& report);

private:
    Terminal terminal_;
    std::optional<OutputFile> json_;
    std::optional<OutputFile> html_;
    std::string html_path_;
};

}  // namespace strand::cli
