#include "grader/apps/cli/options.hpp"

#include <fmt/format.h>

#include "grader/core/report/html.hpp"
#include "grader/core/report/json.hpp"
#include "grader/technologies/mpi/cluster.hpp"

namespace strand::cli {

CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                      const std::string& purpose) {
    return command.add_option(name, values, purpose)->allow_extra_args(false);
}

CLI::Option* add_name(CLI::App& command, std::string& assignment) {
    return command.add_option("NAME", assignment, "The assignment");
}

void add_backend(CLI::App& command, std::string& backend) {
    command.add_option("--backend", backend, "Where CUDA runs; auto takes a GPU if there is one")
        ->check(CLI::IsMember({"auto", "gpu", "sim"}));
}

void add_no_timing(CLI::App& command, bool& no_timing) {
    command.add_flag("--no-timing", no_timing, "Check correctness only");
}

void add_allowed_quotes(CLI::App& command, std::vector<std::string>& files) {
    add_list(command, "--allow-quote", files, "A file that shows part of an answer on purpose")
        ->type_name("FILE");
}

std::vector<Assignment> chosen_assignments(const Course& course, const std::string& name) {
    if (!name.empty()) {
        return {course.assignment(name)};
    }
    std::vector<Assignment> all = course.assignments();
    if (all.empty()) {
        throw InputError("this course has no assignments yet. Start one with `strand new NAME`.");
    }
    return all;
}

void SolutionChoice::declare(CLI::App& command) {
    add_name(command, assignment)->required();
    add_backend(command, backend);
    command.add_option("--solution", file, "A solution; by default the skeleton folder's")
        ->type_name("FILE");
}

void SolutionChoice::declare_with_rungs(CLI::App& command) {
    declare(command);
    command.add_option("--reference", rung, "A rung of the reference instead")
        ->type_name("RUNG")
        ->excludes("--solution");
}

Submission SolutionChoice::load(const Assignment& chosen) const {
    if (!rung.empty()) {
        return load_rung(chosen, rung);
    }
    if (file.empty() && Course(chosen.course_root, technologies()).is_installed()) {
        print_warnings({"this is the installed skeleton of " + chosen.name +
                        ". Name your file with --solution, or get a copy with `strand init DIR`."});
    }
    return load_submission(chosen,
                           file.empty() ? fs::proximate(chosen.skeleton()) : fs::path(file));
}

void InputChoice::declare(CLI::App& command) {
    add_list(command, "--input", files, "An input file of your own")->type_name("FILE");
    add_list(command, "--set", parameters, "A parameter; the handout lists them")
        ->type_name("KEY=VALUE");
    command.add_option("--workers", workers, "Threads or ranks")
        ->check(CLI::Range(1, most_workers));
}

Settings InputChoice::settings() const {
    Settings settings;
    for (const std::string_view setting : parameters) {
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

CaseSpec InputChoice::spec(const Plan& plan) const {
    // The judge is another process, and must reach a pipe through this one's descriptors.
    std::vector<std::string> paths = files;
    for (std::string& file : paths) {
        if (file == "/dev/stdin" || file.starts_with("/dev/fd/")) {
            file = fmt::format("/proc/{}/fd/{}", ::getpid(),
                               file == "/dev/stdin" ? "0" : fs::path(file).filename().string());
        }
    }
    return {.name = "input",
            .settings = settings(),
            .files = paths,
            .workers = workers.value_or(plan.usual_workers)};
}

void ClusterChoice::declare(CLI::App& command) {
    command.add_option("--hostfile", hostfile, "Spread the ranks over these nodes, unconfined")
        ->type_name("FILE")
        ->needs("--workers");
    command.add_option("--launcher", launcher, "Start the ranks with this, such as srun")
        ->type_name("COMMAND")
        ->needs("--workers");
}

Plan ClusterChoice::applied_to(Plan plan, bool serial) const {
    if (hostfile.empty() && launcher.empty()) {
        return plan;
    }
    if (!plan.launcher || serial) {
        throw InputError(
            "this run has no MPI ranks to spread. Leave out --hostfile and --launcher.");
    }
    if (plan.backend == "sim") {
        throw InputError(
            "the simulator runs on one node. Leave out --hostfile and --launcher, or start on a "
            "node with a GPU and nvcc.");
    }
    plan.launcher = mpi::make_cluster(launcher, hostfile);
    print_warnings(
        std::vector<std::string>{"with --hostfile or --launcher the solution runs outside the "
                                 "sandbox, with all your rights, and a deadlock is not detected."});
    return plan;
}

void ReportFiles::declare(CLI::App& command) {
    command.add_option("--json", json, "Write the report as JSON")->type_name("FILE");
    command.add_option("--html", html, "Write the report as a page")->type_name("FILE");
}

void print_warnings(const PreparedInput& input) {
    print_warnings(input.warnings);
}

void print_warnings(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        Terminal(STDERR_FILENO).print("strand: warning: " + warning + "\n");
    }
}

ReportOutputs::ReportOutputs(const ReportFiles& files)
    : terminal_(files.json == "-" || files.html == "-" ? STDERR_FILENO : STDOUT_FILENO),
      html_path_(files.html) {
    if (!files.json.empty()) {
        json_.emplace(files.json);
    }
    if (!files.html.empty()) {
        html_.emplace(files.html);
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
