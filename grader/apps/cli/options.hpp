/// \file
/// The options that several commands share, and what is made of them.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/check/workshop.hpp"
#include "grader/core/course/course.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::cli {

/// An option that takes one value each time that it is given.
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                      const std::string& purpose);
CLI::Option* add_name(CLI::App& command, std::string& assignment);
void add_backend(CLI::App& command, std::string& backend);
void add_no_timing(CLI::App& command, bool& no_timing);
void add_allowed_quotes(CLI::App& command, std::vector<std::string>& files);

/// The assignment called `name`, or all if that is empty.
std::vector<Assignment> chosen_assignments(const Course& course, const std::string& name);

/// Which solution of which assignment, and where it runs.
struct SolutionChoice {
    std::string assignment;
    std::string file;
    std::string rung;
    std::string backend = "auto";

    /// `NAME`, `--solution` and `--backend`.
    void declare(CLI::App& command);
    /// Those and `--reference`.
    void declare_with_rungs(CLI::App& command);
    /// The file, the rung, or else the skeleton folder's solution.
    [[nodiscard]] Submission load(const Assignment& chosen) const;
};

/// `--input`, `--set` and `--workers`.
struct InputChoice {
    std::vector<std::string> files;
    std::vector<std::string> parameters;
    std::optional<int> workers;

    void declare(CLI::App& command);
    [[nodiscard]] Settings settings() const;
    [[nodiscard]] CaseSpec spec(const Plan& plan) const;
};

/// `--hostfile` and `--launcher`. Declare it after an InputChoice.
struct ClusterChoice {
    std::string hostfile;
    std::string launcher;

    void declare(CLI::App& command);
    /// If either is given, `plan` starts its ranks that way, with a warning that they are not
    /// confined. A `serial` run has no ranks.
    [[nodiscard]] Plan applied_to(Plan plan, bool serial = false) const;
};

/// `--json` and `--html`.
struct ReportFiles {
    std::string json;
    std::string html;

    void declare(CLI::App& command);
};

/// Prints the judge's warnings about an input on standard error.
void print_warnings(const PreparedInput& input);
void print_warnings(const std::vector<std::string>& warnings);

/// Where a report goes: the terminal, `--json` and `--html`. A path that cannot be written is
/// refused at once, before any work.
class ReportOutputs {
public:
    explicit ReportOutputs(const ReportFiles& files = {});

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
