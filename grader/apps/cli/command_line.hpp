/// \file
/// The syntax of `strand`: its commands, and how their options fill a Request.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>
#include <vector>

#include "grader/apps/cli/request.hpp"
#include "grader/core/course/assignment.hpp"

namespace strand::cli {

class CommandLine {
public:
    using Action = int (*)(const Request&);

    CommandLine();

    /// Declares a command. `example` holds arguments for it.
    CLI::App& add(const std::string& name, Action action, const std::string& purpose,
                  const std::string& example);

    // Options that several commands have.
    CLI::Option* add_name(CLI::App& command);
    void add_backend(CLI::App& command);
    void add_solution_options(CLI::App& command);
    void add_cluster_options(CLI::App& command);
    void add_report_options(CLI::App& command);

    /// Parses the arguments, runs the command that they name and returns the exit status.
    int execute(int count, char** arguments);

    Request request;

private:
    CLI::App app_{"Strand: a parallel-programming course and its grader.", "strand"};
    std::map<const CLI::App*, Action> actions_;
};

/// An option that takes one value each time that it is given.
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                      const std::string& purpose);

/// What it takes to solve an assignment.
void add_student_commands(CommandLine& line);
/// What it takes to write, hand out and grade one.
void add_instructor_commands(CommandLine& line);

}  // namespace strand::cli
