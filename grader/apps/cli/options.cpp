// The options that several commands share.
#include <fmt/format.h>

#include "grader/apps/cli/commands.hpp"
#include "grader/apps/release/student_copy.hpp"
#include "grader/core/report/html.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/resources.hpp"
#include "grader/technologies/mpi/cluster.hpp"

namespace strand::cli {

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
    add_value(command, "--allow-quote FILE", files,
              "A file that shows part of an answer on purpose");
}

bool is_helper_ready(const std::string& name) {
    // A student's bundle has not built it yet, or has built it before an update.
    std::error_code ignored;
    const auto time_of = [&](const fs::path& file) { return fs::last_write_time(file, ignored); };
    const fs::path runtime = runtime_directory();
    return STRAND_INSTRUCTOR != 0 || time_of(runtime / "bin" / name) >
                                         std::max(time_of(runtime / "../strand"),
                                                  time_of(runtime / "lib/strand_sim_runtime.o"));
}

fs::path built_helper(const std::string& name, const std::string& what) {
    if (!is_helper_ready(name)) {
        progress("building " + what + " (once)");
        const fs::path tools = source_of_build() / "tools";
        const fs::path program = runtime_directory() / "bin" / name;
        const Completed built = run({{tools / "setup.sh", "--run", tools / "build.sh", "-j",
                                      std::to_string(usable_cores()), name}});
        if (std::error_code ignored; built.succeeded()) {
            fs::last_write_time(program, fs::file_time_type::clock::now(), ignored);
        } else if (!fs::exists(program)) {
            throw MachineError(name + " does not build. Run `make`.\n" + excerpt(built.output));
        }
        progress("");
    }
    return helper_program(name);
}

Course this_course() {
    Course course = Course::find(technologies());
    print_warnings(tend_copy(course));
    return course;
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
    add_value(command, "--solution FILE", file, "A solution; by default the skeleton folder's");
}

void SolutionChoice::declare_with_rungs(CLI::App& command) {
    declare(command);
    add_value(command, "--reference RUNG", rung, "A rung of the reference instead")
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
    add_value(command, "--input FILE", files, "An input file of your own");
    add_value(command, "--set KEY=VALUE", parameters, "A parameter; the handout lists them");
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

void InputChoice::declare_with_cluster(CLI::App& command) {
    declare(command);
    add_value(command, "--hostfile FILE", hostfile, "Spread the ranks over these nodes, unconfined")
        ->needs("--workers");
    add_value(command, "--launcher COMMAND", launcher, "Start the ranks with this, such as srun")
        ->needs("--workers");
}

Plan InputChoice::on_cluster(Plan plan, bool serial) const {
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
        {"with --hostfile or --launcher the solution runs outside the sandbox, with all "
         "your rights, and a deadlock is not detected."});
    return plan;
}

void ReportFiles::declare(CLI::App& command) {
    add_value(command, "--json FILE", json, "Write the report as JSON");
    add_value(command, "--html FILE", html, "Write the report as a page");
}

void print_warnings(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        Terminal(STDERR_FILENO).print("strand: warning: " + warning + "\n");
    }
}

ReportOutputs::ReportOutputs(const ReportFiles& files)
    : terminal(files.json == "-" || files.html == "-" ? STDERR_FILENO : STDOUT_FILENO) {
    if (!files.json.empty()) {
        json.emplace(files.json);
    }
    if (!files.html.empty()) {
        html.emplace(files.html);
    }
}

int ReportOutputs::finish(const Report& report) {
    terminal.print_conclusion(report);
    if (json) {
        json->write(to_json_text(report));
        json->commit();
    }
    if (html) {
        html->write(to_html(report));
        html->commit();
    }
    if (html && !html->path().empty()) {
        terminal.print("With charts, for a browser: {}\n", fs::absolute(html->path()).string());
    }
    return report.exit_status();
}

}  // namespace strand::cli
