// `strand bench`.
#include <algorithm>

#include "grader/apps/bench/bench.hpp"
#include "grader/apps/cli/commands.hpp"
#include "grader/core/course/skeleton.hpp"
#include "grader/core/toolchain/trusted.hpp"
#include "grader/support/parallel.hpp"

namespace strand::cli {
namespace {

struct BenchRequest {
    SolutionChoice which;
    InputChoice input;
    ReportFiles report_files;
    std::vector<std::string> only;
    std::vector<std::string> rungs;
    std::vector<std::string> peers;
    std::string output;
    std::string typed;
    bool full = false;
    bool remote = false;
};

/// The simulator has no times to give, so it shows its counts on the `profile` cases or on the
/// user's input, and an estimate for the timed cases.
Report simulate_instead(Workshop& workshop, const Submission& submission,
                        const BenchRequest& request, bool shows_source) {
    const Assignment& assignment = workshop.assignment();
    CheckOptions options = {.timing = false, .correctness = {.shows_source = shows_source}};
    const std::vector<Case>& cases = assignment.cases;
    const auto most_shared = std::ranges::max_element(
        cases, {}, [](const Case& one) { return one.large ? 0 : one.workers; });
    for (const Case& one : cases) {
        if (one.profile || (&one == &*most_shared && one.workers > 1)) {
            options.only.push_back(one.name);
        }
    }
    if (!request.input.files.empty()) {
        options.own_input = import_trial(workshop, request.input.spec(workshop.plan()));
        print_warnings(options.own_input->input.warnings);
        options.own_input->profile = options.own_input_alone = true;
    }
    const std::vector<std::string> timed = timed_among(assignment, request.only);
    std::optional<Estimation> estimation;
    if (can_estimate(workshop) && !options.own_input && timed.empty() == request.only.empty()) {
        estimation.emplace(assignment, submission, timed);
    }
    Report report = Checker(workshop, options).check(submission);
    if (estimation) {
        estimation->add_to(report);
    }
    report.notes.emplace_back(
        "No CUDA was timed: that needs a GPU. If your course has a server, `make bench REMOTE=1` "
        "or --remote gets the times from there.");
    if (options.own_input) {
        report.notes.emplace_back(
            "The counts are those of your input. Only timed cases are estimated.");
    } else if (!request.input.parameters.empty()) {
        report.notes.emplace_back(
            "--set changes only workloads and --input, and none of those ran.");
    }
    for (const std::string& name : request.only) {
        if (std::ranges::count(timed, name) == 0) {
            report.notes.push_back("No solution ran on the workload " + printable(name) +
                                   ". The counts are those of the cases that they name.");
        }
    }
    return report;
}

/// The chosen solution first, then the rungs to compare it with.
std::vector<Submission> contestants(const Assignment& assignment, const BenchRequest& request) {
    std::vector<Submission> submissions = {request.which.load(assignment)};
    // Before any work is done on the skeleton, the rungs are all that there is to measure.
    if (request.which.file.empty() && assignment.has_rung("baseline") &&
        submissions[0].files.at(submissions[0].main) == make_skeleton(assignment)) {
        submissions = {load_rung(assignment, assignment.ladder.back())};
    }
    for (const std::string& rung : request.rungs.empty() ? assignment.ladder : request.rungs) {
        // One that was asked for by name must be there.
        if (rung != submissions[0].label && (!request.rungs.empty() || assignment.has_rung(rung))) {
            submissions.push_back(load_rung(assignment, rung));
        }
    }
    return submissions;
}

/// Fills the cache for all assignments at once. Later, nothing may compile beside a measurement.
void build_ahead(const std::vector<Assignment>& assignments, const BenchRequest& request) {
    for_each_index(assignments.size(), assignments.size(), [&](std::size_t index) {
        const Assignment& assignment = assignments[index];
        const Workshop workshop(assignment, request.which.backend);
        if (workshop.plan().backend == "sim") {
            return;
        }
        std::vector<Submission> rungs = contestants(assignment, request);
        std::erase_if(rungs, [](const Submission& one) { return !one.is_reference; });
        auto judge = start_in_job([&] { return build_judge(assignment); });
        for_each_index(rungs.size(), rungs.size(), [&](std::size_t rung) {
            std::ignore = workshop.builder().build(rungs[rung], workshop.plan().main());
        });
        judge.get();
    });
}

int bench_one(const Assignment& assignment, const BenchRequest& request) {
    const std::vector<Submission> submissions = contestants(assignment, request);
    const BenchOptions options = {request.only,
                                  request.full,
                                  request.input.workers,
                                  request.input.settings(),
                                  request.input.files,
                                  request.peers,
                                  request.rungs.empty() && request.peers.empty()};
    ReportFiles files = request.report_files;
    if (!request.output.empty()) {
        files.json = fs::path(request.output) / (assignment.name + ".json");
        files.html = fs::path(request.output) / (assignment.name + ".html");
    }
    ReportOutputs outputs(files);
    Workshop workshop(assignment,
                      request.input.on_cluster(make_plan(assignment, request.which.backend)));

    const bool rung_stands_in =
        submissions[0].is_reference && request.which.rung.empty() && request.which.file.empty();
    const bool is_simulated = workshop.plan().backend == "sim";
    const bool only_peers_run = is_simulated && !request.peers.empty();
    Report report = workshop.blank_report(submissions[0]);
    if (only_peers_run) {
        report.notes.emplace_back("Only peers were timed: CUDA needs a GPU for that.");
    } else if (is_simulated) {
        // A student for whom a rung stands in did not ask to see an answer.
        report = simulate_instead(workshop, submissions[0], request, !rung_stands_in);
    }
    run_benchmarks(workshop, is_simulated ? std::vector<Submission>() : submissions, options,
                   report);
    if (rung_stands_in && !only_peers_run) {
        report.notes.push_back("The skeleton is untouched, so " + submissions[0].label +
                               " stands in for your solution.");
    }
    report.provenance.command = request.typed;
    outputs.terminal.print_correctness(report);
    return outputs.finish(report);
}

int bench_command(const BenchRequest& request) {
    if (request.remote) {
        return report_from_server(
            "bench", {request.which, {}, request.report_files, request.only, ""}, request.rungs);
    }
    const std::vector<Assignment> assignments =
        chosen_assignments(this_course(), request.which.assignment);
    if (std::error_code error;
        !request.output.empty() && !fs::create_directories(request.output, error) && error) {
        throw InputError(fmt::format("cannot make the folder {}: {}. Choose another --out.",
                                     printable(request.output), error.message()));
    }
    if (assignments.size() > 1) {
        build_ahead(assignments, request);
    }
    int status = 0;
    for (const Assignment& assignment : assignments) {
        Terminal().print(&assignment == assignments.data() ? "" : "\n");
        status = std::max(status, bench_one(assignment, request));
    }
    return status;
}

}  // namespace

void add_bench(CommandLine& line) {
    auto [bench, request] = line.add("bench", bench_command, "Measure a solution beside the rungs",
                                     "NAME --rung baseline --json times.json");
    request.typed = line.typed;
    request.which.declare_with_rungs(bench);
    request.input.declare_with_cluster(bench);
    request.report_files.declare(bench);
    add_value(bench, "--only TEXT", request.only, "Measure only this workload or timed case");
    add_value(bench, "--rung TEXT", request.rungs, "Compare with only this rung");
    add_value(
        bench, "--peer 'NAME: COMMAND'", request.peers,
        "Also measure this command, or this packaged peer; see docs/students/benchmarking.md");
    bench.add_flag("--full", request.full, "Include the workloads that take minutes");
    add_value(bench, "--out DIR", request.output, "Write NAME.json and NAME.html into this folder")
        ->excludes("--json", "--html");
    add_remote(bench, request.remote);
    bench.get_option("NAME")->required(false)->description("The assignment; by default all");
    for (const char* option :
         {"--solution", "--input", "--set", "--only", "--peer", "--json", "--html"}) {
        bench.get_option(option)->needs("NAME");
    }
}

}  // namespace strand::cli
