/// \file
/// The command line. Each command declares its options, and the request that they fill. Those that
/// several share are here, with what is made of them.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "grader/core/check/check.hpp"
#include "grader/core/course/course.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::cli {

inline constexpr int bad_usage = 2;
inline constexpr int machine_failed = 3;

struct CommandLine {
    CLI::App app{"Strand: a parallel-programming course and its grader.", "strand"};
    std::string typed = "strand";        ///< As it would be typed into a shell.
    std::size_t words_after_dashes = 0;  ///< How many follow the first `--`.
    int status = 0;  ///< Of the command, which runs as the last step of parsing.

    /// Declares a command whose `action` returns the exit status. `example` holds arguments for it.
    CLI::App& add(const std::string& name, const std::function<int()>& action,
                  const std::string& purpose, const std::string& example) {
        CLI::App* const command = app.add_subcommand(name, purpose);
        command->footer("Example: strand " + name + " " + example);
        return *command->callback([this, action] { status = action(); });
    }

    /// The same for a command with options. Bind them to the request, which `action` then gets.
    template <class Request>
    std::pair<CLI::App&, Request&> add(const std::string& name, int (*action)(const Request&),
                                       const std::string& purpose, const std::string& example) {
        const auto request = std::make_shared<Request>();
        const auto act = [action, request] { return action(*request); };
        return {add(name, act, purpose, example), *request};
    }
};

inline CLI::Validator names_a_technology() {
    std::vector<std::string> names;
    for (const Technology* technology : technologies()) {
        names.push_back(technology->names().front());
    }
    return CLI::IsMember(names, CLI::ignore_case);
}

/// An option that takes one value each time that it is given. `usage` is its name and the help's
/// word for the value, as in "--out DIR".
template <class Value>
CLI::Option* add_value(CLI::App& command, const std::string& usage, Value& value,
                       const std::string& purpose) {
    const std::size_t space = usage.find(' ');
    CLI::Option* const option = command.add_option(usage.substr(0, space), value, purpose);
    return option->type_name(usage.substr(space + 1))->allow_extra_args(false);
}

CLI::Option* add_name(CLI::App& command, std::string& assignment);
void add_backend(CLI::App& command, std::string& backend);
void add_no_timing(CLI::App& command, bool& no_timing);
void add_allowed_quotes(CLI::App& command, std::vector<std::string>& files);

/// The course that the user works in. A student's copy is first put in order.
Course this_course();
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

/// What a solution runs on, and with how many workers where.
struct InputChoice {
    std::vector<std::string> files;
    std::vector<std::string> parameters;
    std::optional<int> workers;
    std::string hostfile;
    std::string launcher;

    /// `--input`, `--set` and `--workers`.
    void declare(CLI::App& command);
    /// Those, `--hostfile` and `--launcher`.
    void declare_with_cluster(CLI::App& command);
    [[nodiscard]] Settings settings() const;
    [[nodiscard]] CaseSpec spec(const Plan& plan) const;
    /// If a cluster is named, `plan` starts its ranks there, with a warning that they are not
    /// confined. A `serial` run has no ranks.
    [[nodiscard]] Plan on_cluster(Plan plan, bool serial = false) const;
};

/// On standard error.
void print_warnings(const std::vector<std::string>& warnings);

/// `--json` and `--html`.
struct ReportFiles {
    std::string json;
    std::string html;

    void declare(CLI::App& command);
};

/// Where a report goes: the terminal, `--json` and `--html`. A path that cannot be written is
/// refused at once, before any work.
struct ReportOutputs {
    explicit ReportOutputs(const ReportFiles& files);

    /// Prints the report's conclusion, writes the files and returns the exit status.
    int finish(const Report& report);

    Terminal terminal;
    std::optional<OutputFile> json;
    std::optional<OutputFile> html;
};

/// `strand check`, on which `watch`, `hint` and `submit` build.
struct CheckRequest {
    SolutionChoice which;
    InputChoice input;
    ReportFiles report_files;
    std::vector<std::string> only;
    std::string replay;
    bool no_timing = false;
    bool gdb = false;
    bool nvcc = false;
    bool remote = false;
};

int check_command(const CheckRequest& request);

/// For a report that leaves speed out.
inline constexpr const char* how_to_time =
    " If your course has a server, `make check REMOTE=1` or --remote has it measured there.";

/// Whether a program of the runtime can be started without building it first.
bool is_helper_ready(const std::string& name);
/// Such a program, which a student's bundle builds when it is first needed. `what` is for people.
fs::path built_helper(const std::string& name, const std::string& what);

/// The start of a command line for strand-estimate.
Arguments estimator_for(const std::string& errand, const fs::path& course_root);

/// Whether speed is estimated here, because it cannot be measured.
bool can_estimate(const Workshop& workshop);

/// The estimate of a solution's speed on some timed cases, or on all if none is named. Make it
/// before the solution is checked.
class Estimation {
public:
    Estimation(const Assignment& assignment, const Submission& submission,
               const std::vector<std::string>& cases = {});

    /// Only if the solution is right. A failure becomes a note, and never changes a verdict.
    void add_to(Report& report);

private:
    Process& start();

    TemporaryDirectory folder_;
    fs::path course_root_;
    Arguments words_;
    Descriptor holds_back_;  ///< While it is open, the process does no more than compile.
    std::optional<Process> process_;
};

/// Those of `names` that are timed cases.
std::vector<std::string> timed_among(const Assignment& assignment, std::vector<std::string> names);

/// Declares `--remote`, after the options that cannot go with it.
CLI::Option* add_remote(CLI::App& command, bool& remote);
/// Has strand-remote do an errand, with its files in `folder`. Returns its exit status.
int ask_server(const std::string& errand, const Course& course, const fs::path& folder,
               const Arguments& options = {});
/// Gets and prints the server's report. The errand is "check" or "bench".
int report_from_server(const std::string& errand, const CheckRequest& request,
                       const std::vector<std::string>& rungs = {});

/// Checks, and prints each half of the report as soon as it is known.
Report check_aloud(Workshop& workshop, CheckOptions options, const Submission& submission);

/// The commands that run the first failing case alone and give a hint for it. May be empty.
std::string advice_after(const Assignment& assignment, const Submission& submission,
                         const Report& report);

// What it takes to solve an assignment.
void add_list(CommandLine& line);
void add_doctor(CommandLine& line);
void add_check(CommandLine& line);
void add_watch(CommandLine& line);
void add_hint(CommandLine& line);
void add_prepare(CommandLine& line);
void add_run(CommandLine& line);
void add_bench(CommandLine& line);
void add_submit(CommandLine& line);
void add_update(CommandLine& line);
void add_login(CommandLine& line);
void add_sim(CommandLine& line);
void add_overview(CommandLine& line);

// What it takes to write, hand out and grade one. A student's bundle does not build these.
void add_card(CommandLine& line);
void add_init(CommandLine& line);
void add_new(CommandLine& line);
void add_verify(CommandLine& line);
void add_release(CommandLine& line);
void add_docs(CommandLine& line);
void add_grade(CommandLine& line);
void add_totals(CommandLine& line);
void add_server_commands(CommandLine& line);
void add_export(CommandLine& line);
void add_autograde(CommandLine& line);
void add_skeleton(CommandLine& line);
void add_handout(CommandLine& line);

}  // namespace strand::cli
