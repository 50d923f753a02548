#include "grader/apps/server/order.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>

#include <algorithm>
#include <csignal>

#include "grader/apps/bench/bench.hpp"
#include "grader/apps/server/limits.hpp"
#include "grader/core/check/check.hpp"
#include "grader/core/check/target.hpp"
#include "grader/core/report/json.hpp"
#include "grader/harness/wire.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/locations.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::server {
namespace {

/// The rest of 3 s is for a last round that overruns, and for the processes to end.
constexpr double card_seconds_for_practice = 2.6;

fs::path outcome_file(fs::path order_file) {
    return order_file.replace_extension(".outcome");
}

void write_message(const fs::path& file, const auto& value) {
    const std::string bytes = wire::to_bytes(value);
    write_file(file, wire::to_bytes(std::uint64_t{bytes.size()}) + bytes);
}

/// The files go through the reader that marking uses, so that the same ones count.
Submission solution_of(const Order& order, const Workshop& workshop) {
    if (!order.rung.empty()) {
        return load_rung(workshop.assignment(), order.rung);
    }
    const auto folder = workshop.workspace().private_folder();
    // Under this name, a copy of a rung finds its `../common`.
    const fs::path root = folder->path() / "reference";
    write_files({order.files.begin(), order.files.end()}, root);
    try {
        Submission submission = load_submission(workshop.assignment(), root / order.main);
        submission.label = order.main;
        return submission;
    } catch (const InputError& error) {
        const std::string_view message = error.what();
        throw InputError(std::string(
            message.substr(message.starts_with(root.string()) ? root.string().size() + 1 : 0)));
    }
}

Report check_solution(Workshop& workshop, const Wish& wish, const Submission& submission) {
    const bool is_simulated = workshop.plan().backend == "sim";
    CheckOptions options = {.only = wish.is_bench ? std::vector<std::string>() : wish.cases,
                            .timing = wish.is_timed,
                            .device_seconds = card_seconds_for_practice,
                            .as_marked = true};
    options.how_to_time = is_simulated ? "" : " To get them, leave out --no-timing.";
    Report report = Checker(workshop, options).check(submission);
    if (wish.backend == "gpu" && !report.timings.empty()) {
        report.notes.emplace_back(
            "The server shares its card, so it may repeat a timing less often than marking does.");
    }
    if (is_simulated) {
        report.notes.emplace_back("The server ran this in the simulator, and not on a GPU.");
    }
    return report;
}

Report bench_solution(Workshop& workshop, const Wish& wish, const Submission& submission) {
    const Assignment& assignment = workshop.assignment();
    std::vector<Submission> contestants = {submission};
    std::vector<std::string> rungs = wish.rungs;
    if (rungs.empty() && !assignment.speed.target.empty()) {
        rungs = {assignment.speed.target};
    }
    for (const std::string& rung : rungs) {
        const std::optional<FileLock> turn = take_checking_turn();
        contestants.push_back(load_rung(assignment, rung));
        // In the report, the compiler's complaint about a rung would quote it.
        build_rung(workshop, rung, workshop.plan().main());
    }
    for (const Benchmark& workload : assignment.benchmarks) {
        if (workload.heavy && std::ranges::count(wish.cases, workload.name) > 0) {
            throw InputError(fmt::format(
                "the workload {} takes minutes, so the server does not run it.", workload.name));
        }
    }
    Report report = workshop.blank_report(submission);
    run_benchmarks(workshop, contestants, {.only = wish.cases}, report);
    return report;
}

/// Words about the machine's failures may quote a rung, and go to the staff alone.
void keep_from_student(Report& report, Outcome& outcome) {
    for (CaseResult& result : report.cases) {
        if (result.verdict == Verdict::grader_error) {
            outcome.trouble = outcome.trouble.empty() ? result.message : outcome.trouble;
            result.printed.clear();
            result.message =
                "The server could not do this step, which is not the solution's fault. The staff "
                "can see the cause. Check again, and tell them if it recurs.";
        }
        if (result.example && fs::file_size(result.example->file) <= mebibyte / 4) {
            outcome.saved_case = read_file(result.example->file);
        }
        if (result.example) {
            result.example->replay.clear();
        }
    }
    for (Flag& flag : report.flags) {
        if (const std::size_t at = flag.text.find("': ");
            at != std::string::npos && flag.kind == FlagKind::unchecked) {
            flag.text = flag.text.substr(0, at) + "'.";
        }
    }
}

void make_report(const Order& order, Outcome& outcome) {
    std::optional<Workshop> workshop;
    try {
        const Assignment assignment =
            load_assignment(order.course, order.assignment, technologies());
        workshop.emplace(assignment, make_plan(assignment, order.wish.backend),
                         std::vector<fs::path>{order.data_folder});
    } catch (const InputError& error) {
        throw MachineError(error.what());  // The course is at fault, and not the student.
    }
    require_isolation(*workshop);
    workshop->keep_limits();
    workshop->builder().expect_many_solutions();

    const Submission submission = solution_of(order, *workshop);
    Report report = order.wish.is_bench && workshop->plan().backend != "sim"
                        ? bench_solution(*workshop, order.wish, submission)
                        : check_solution(*workshop, order.wish, submission);
    keep_from_student(report, outcome);
    outcome.report = to_json_text(report);
}

void examine_machine(const Order& order, Outcome& outcome) {
    const auto try_known_good = [&](bool uses_card) {
        outcome.is_card_at_fault = uses_card;
        const Workshop workshop(blank_assignment(order.course, uses_card), order.wish.backend);
        require_isolation(workshop);
        require_working_harness(workshop.builder(), workshop.plan().main(), {});
    };
    try {
        const std::optional<FileLock> turn = take_checking_turn();
        try_known_good(false);
        if (order.wish.backend == "gpu") {
            try_known_good(true);
        }
    } catch (const std::runtime_error& error) {
        outcome.fault = error.what();
    }
}

}  // namespace

Assignment blank_assignment(const fs::path& course, bool uses_card) {
    Assignment blank;
    blank.course_root = course;
    if (uses_card) {
        blank.use({"cuda"}, technologies());
    }
    return blank;
}

void require_isolation(const Workshop& workshop) {
    const Sandbox& sandbox = workshop.workspace().sandbox();
    if (!sandbox.protection().any()) {
        throw MachineError(
            "there is no sandbox on this machine, so students' code could read the answers and "
            "each other's work. `strand doctor` says what is missing.");
    }
    if (sandbox.protection().bubblewrap || sandbox.protection().landlock) {
        return;
    }
    const fs::path& course = workshop.assignment().course_root;
    const auto folder = workshop.workspace().shareable_folder();
    const Access access = {.scratch = make_scratch(folder->path() / "scratch")};
    if (sandbox
            .run({{"test", "-x", course / "reference", "-o", "-r", course / "course.toml"}}, access,
                 {})
            .succeeded()) {
        throw MachineError(fmt::format(
            "this machine's only sandbox is a separate user, who can read the answers in {}. "
            "Install bubblewrap, or close reference/ and course.toml there with `chmod o=`.",
            course.string()));
    }
}

void write_order(const Order& order, const fs::path& file) {
    write_message(file, order);
}

void perform_order(const fs::path& file) {
    const auto order = wire::receive<Order>(open_file(file, O_RDONLY).get());
    if (order.ends_with_parent) {
        checked(::prctl(PR_SET_PDEATHSIG, SIGTERM), "tie a job to the server");
    }
    Outcome outcome = {.node = environment_variable("SLURMD_NODENAME").value_or("")};
    try {
        if (!order.assignment.empty()) {
            make_report(order, outcome);
        }
    } catch (const InputError& error) {
        outcome.refusal = error.what();
    } catch (const std::runtime_error& error) {
        outcome.trouble = error.what();
    }
    outcome.device = device_use();
    if (order.assignment.empty() || !outcome.trouble.empty()) {
        examine_machine(order, outcome);
    }
    // A scheduler ends a job by signalling all its processes, which looks like a crash.
    throw_if_interrupted();
    write_message(outcome_file(file), outcome);
}

std::optional<Outcome> read_outcome(const fs::path& file) {
    // A network file system may remember that a single file was absent, so the folder is listed.
    for (const fs::path& entry : fs::directory_iterator(file.parent_path())) {
        if (entry == outcome_file(file)) {
            return wire::receive<Outcome>(open_file(entry, O_RDONLY).get());
        }
    }
    return std::nullopt;
}

}  // namespace strand::server
