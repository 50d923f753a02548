#include "grader/apps/bench/bench.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <numeric>
#include <set>

#include "grader/apps/bench/rows.hpp"
#include "grader/core/check/behaviour.hpp"
#include "grader/core/check/marks.hpp"
#include "grader/core/check/target.hpp"
#include "grader/core/check/timing.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/resources.hpp"
#include "grader/technologies/mpi/counters.hpp"

namespace strand {
namespace {

/// Two such buffers are far more than any processor's cache holds.
constexpr std::uint64_t gauge_bytes = std::uint64_t{256} << 20;

Attempt passing_attempt(Workshop& workshop, Session& session, const RunOrder& order) {
    Attempt attempt = workshop.attempt(session, order);
    if (attempt.verdict != Verdict::pass) {
        throw Dropout({attempt.verdict, attempt.message}, attempt.printed);
    }
    return attempt;
}

/// The timed runs of a row.
struct Runs {
    /// Takes one more. The first is a warm-up, unless it takes seconds.
    void take(Workshop& workshop, Session& session, RunOrder order) {
        order.timed = true;
        const Stopwatch watch;
        Attempt attempt = passing_attempt(workshop, session, order);
        if (std::exchange(is_warm, true) || attempt.grader_seconds > Sampling::budget_seconds) {
            sampling.add(attempt.measurements.seconds, watch.seconds());
            attempts.push_back(std::move(attempt));
        }
    }

    bool is_warm = false;
    Sampling sampling;
    std::vector<Attempt> attempts;
};

/// A solution on one input.
struct Runner {
    Candidate* candidate;
    std::string label;
    Session session;
    Runs runs = {};
};

/// One input of a workload.
struct Point {
    const Benchmark& benchmark;
    CaseSpec spec;
    PreparedInput input;
};

class Bench {
public:
    Bench(Workshop& workshop, const BenchOptions& options, Report& report)
        : workshop_(workshop),
          options_(options),
          report_(report),
          workloads_(chosen_workloads(workshop.assignment(), options)) {}

    void run(const std::vector<Submission>& submissions) {
        find_peers();
        build(submissions);
        const TimingTurn turn(workshop_.plan(), !peers_.empty());
        for (const Benchmark& benchmark : workloads_) {
            measure_workload(benchmark);
        }
        if (!unexported_.empty()) {
            report_.notes.push_back(
                fmt::format("No peer ran on {}: the assignment has no file format for that work.",
                            fmt::join(unexported_, ", ")));
        }
        if (!report_.benchmarks.empty()) {
            add_limits("The host's limits", {"host.cpp", {}, usable_cores()});
            if (workshop_.plan().backend == "gpu") {
                add_limits("The device's limits", {"device.cu", {"cuda"}});
            }
        }
    }

private:
    void find_peers() {
        std::vector<std::string> commands = options_.peers;
        for (const PackagedPeer& declared : workshop_.assignment().peers) {
            const bool is_named = std::erase(commands, declared.name) > 0;
            const bool has_work = std::ranges::any_of(workloads_, [&](const Benchmark& one) {
                return std::ranges::count(declared.workloads, one.name) > 0;
            });
            if (is_named && !has_work) {
                throw InputError(fmt::format("the peer {} runs only on {}. Choose one with --only.",
                                             declared.name, fmt::join(declared.workloads, ", ")));
            }
            if (!is_named && !(options_.all_packaged_peers && has_work)) {
                continue;
            }
            if (std::optional<Peer> peer = packaged_peer(workshop_, declared)) {
                peers_.push_back(std::move(*peer));
            } else {
                report_.notes.push_back(
                    fmt::format("The peer {} is not installed. On Debian and Ubuntu it is in {}.",
                                declared.name, declared.package));
            }
        }
        for (const std::string& command : commands) {
            peers_.push_back(outside_peer(command));
        }
    }

    void build(const std::vector<Submission>& submissions) {
        const std::optional<FileLock> turn = take_checking_turn();
        for (const Submission& submission : submissions) {
            candidates_.emplace_back(workshop_, submission).start(workshop_.plan().main());
        }
        if (!submissions.empty()) {
            add_prebuilt_target();
        }
        for (Candidate& candidate : candidates_) {
            if (const Program program = candidate.program(workshop_.plan().main());
                program.verdict == Verdict::pass) {
                in_the_race_.push_back(&candidate);
            } else {
                report_.cases.push_back(build_failure(program));
            }
        }
    }

    /// A student's bundle has no rung's source.
    void add_prebuilt_target() {
        const std::string& target = workshop_.assignment().speed.target;
        if (target.empty() || workshop_.assignment().has_rung(target)) {
            return;
        }
        if (std::optional<Program> program = target_program(workshop_)) {
            candidates_.emplace_back(workshop_, target, std::move(*program));
        } else {
            report_.notes.emplace_back(
                "This copy of the course has no reference that runs here, so none stands beside "
                "your times.");
        }
    }

    void measure_workload(const Benchmark& benchmark) {
        const auto runs_here = [&](const Peer& peer) { return peer.runs_on(benchmark.name); };
        bool is_first = true;
        for (const CaseSpec& spec : specs_of(benchmark, options_)) {
            if (in_the_race_.empty() && std::ranges::none_of(peers_, runs_here)) {
                return;
            }
            progress(fmt::format("{}: making the input", benchmark.name));
            const Point point = {benchmark, spec,
                                 workshop_.prepare(harness::Question::generate, spec)};
            const std::size_t rows_before = report_.benchmarks.size();
            add_solutions_rows(point);
            if (std::ranges::any_of(peers_, runs_here)) {
                add_peers_rows(point);
            }
            if (report_.benchmarks.size() > rows_before && std::exchange(is_first, false)) {
                add_serial_rate(point);
            }
        }
    }

    /// Does `work`, and adds a case if that fails.
    bool drops_out(const std::string& who, const Point& point, const std::function<void()>& work) {
        try {
            work();
            return false;
        } catch (const Dropout& failure) {
            report_.cases.push_back({.name = fmt::format("{} ({})", point.benchmark.name, who),
                                     .stage = speed_stage,
                                     .verdict = failure.verdict,
                                     .message = failure.message,
                                     .printed = failure.printed});
            return true;
        }
    }

    void add_row(const Point& point, Measurement row) {
        row.name = point.benchmark.name;
        row.about = point.benchmark.about;
        if (const std::optional<Sweep>& sweep = point.benchmark.sweep) {
            row.sweep = {sweep->key, point.spec.settings.integer(sweep->key, 0)};
        }
        report_.benchmarks.push_back(std::move(row));
    }

    void add_solutions_rows(const Point& point) {
        const int workers = point.input.workers;
        std::deque<Runner> runners;
        std::vector<const Sampling*> samplings;
        for (Candidate* candidate : in_the_race_) {
            const std::string label = printable(candidate->submission().label);
            if (std::ranges::count(point.benchmark.skipped_rungs, label) == 0) {
                runners.push_back(
                    {candidate, label,
                     workshop_.open_session(candidate->program(workshop_.plan().main()),
                                            point.input.processes())});
                samplings.push_back(&runners.back().runs.sampling);
            }
        }
        const RunOrder order = workshop_.order_for(point.input, Patience::unmarked);
        take_turns(samplings, [&](std::size_t index) {
            Runner& runner = runners[index];
            progress(fmt::format("{}: {} with {}", point.benchmark.name, runner.label,
                                 counted(workers, "worker")));
            const auto run = [&] { runner.runs.take(workshop_, runner.session, order); };
            if (drops_out(runner.label, point, run)) {
                std::erase(in_the_race_, runner.candidate);
                runner.session.close();
                return false;
            }
            return true;
        });
        for (Runner& runner : runners) {
            if (std::ranges::count(in_the_race_, runner.candidate) > 0) {
                add_row(point, row_of(runner, point));
                runner.session.close();
            }
        }
    }

    Measurement row_of(Runner& runner, const Point& point) {
        const Benchmark& benchmark = point.benchmark;
        const std::vector<Attempt>& attempts = runner.runs.attempts;
        Measurement row;
        static_cast<Effort&>(row) = effort_of(attempts, point.input);
        row.solution = runner.label;
        row.peak_memory_bytes = attempts.back().peak_memory_bytes;
        row.runs = static_cast<int>(attempts.size());
        if (runner.candidate != &candidates_.front() &&
            runner.label != workshop_.assignment().speed.target) {
            return row;
        }
        if (workshop_.plan().backend == "gpu" && !benchmark.sweep) {
            RunOrder order = workshop_.order_for(point.input, Patience::unmarked);
            order.timed = order.traced = true;
            try_to_measure("The time line of " + benchmark.name, [&] {
                row.tracks = tracks_of(
                    passing_attempt(workshop_, runner.session, order).measurements.counters);
            });
        }
        if (point.input.workers > 1 && !benchmark.pure_compute.values.empty()) {
            try_to_measure("The bounds of " + benchmark.name,
                           [&] { row.bounds = bounds_of(runner.session, point); });
        }
        return row;
    }

    /// The solution's time if it only computed, and if it only sent its messages.
    std::map<std::string, double> bounds_of(Session& session, const Point& point) {
        // Only a run that is not timed counts the bytes.
        const Attempt counting =
            passing_attempt(workshop_, session, workshop_.order_for(point.input, Patience::large));
        const Counters& counters = counting.measurements.counters;
        if (point.input.workers > most_ranks_) {
            most_ranks_ = point.input.workers;
            // Only the first run with the most ranks is shown.
            report_.behaviours.clear();
            report_.counts.clear();
            add_behaviour(workshop_.plan(), point.benchmark.name, counters, most_ranks_, report_);
        }

        CaseSpec spec = point.spec;
        for (const auto& [key, value] : point.benchmark.pure_compute.values) {
            spec.settings.values[key] = value;
        }
        const PreparedInput input = workshop_.prepare(harness::Question::generate, spec);
        Runs computing;
        while (computing.sampling.wants_more()) {
            computing.take(workshop_, session, workshop_.order_for(input, Patience::large));
        }
        session.close();

        const gauges::Order traffic = {.traffic = counters.list(mpi_counter::bytes)};
        const Limit transfer =
            read_gauge(workshop_, {"transfer.cpp", {"mpi"}, input.workers}, traffic).at(0);
        return {{"compute", effort_of(computing.attempts, input).seconds},
                {"transfer", transfer.seconds}};
    }

    void add_peers_rows(const Point& point) {
        const fs::path folder = point.input.folder->path() / "exported";
        fs::create_directory(folder);
        const harness::JudgeReply exported =
            workshop_.judge().ask({.question = harness::Question::export_input,
                                   .input = point.input.file,
                                   .destination = folder});
        if (exported.spec.files.empty()) {
            unexported_.insert(point.benchmark.name);
            return;
        }
        std::erase_if(peers_, [&](const Peer& peer) {
            return peer.runs_on(point.benchmark.name) && drops_out("peer " + peer.name, point, [&] {
                       progress(fmt::format("{}: the peer {}", point.benchmark.name, peer.name));
                       add_row(point, measure_peer(workshop_, peer, point.input, exported));
                   });
        });
    }

    void add_serial_rate(const Point& point) {
        progress(fmt::format("{}: the serial solution", point.benchmark.name));
        const harness::JudgeReply reply = workshop_.judge().ask(
            {.question = harness::Question::time_serial, .input = point.input.file});
        report_.limits.push_back({"serial, " + point.benchmark.name, reply.seconds,
                                  point.input.workload.amount, point.input.workload.unit});
    }

    void add_limits(const std::string& what, const Gauge& gauge) {
        try_to_measure(what, [&] {
            std::ranges::copy(read_gauge(workshop_, gauge, {gauge_bytes}),
                              std::back_inserter(report_.limits));
        });
    }

    /// The rows are worth having even without what they are compared with.
    void try_to_measure(const std::string& what, const std::function<void()>& measure) {
        try {
            measure();
        } catch (const MachineError& error) {
            report_.notes.push_back(what + " could not be measured: " + error.what());
        } catch (const Dropout& failure) {
            report_.notes.push_back(fmt::format("{} could not be measured: the solution got {}. {}",
                                                what, name_of(failure.verdict), failure.message));
        }
    }

    Workshop& workshop_;
    const BenchOptions& options_;
    Report& report_;
    std::vector<Benchmark> workloads_;
    std::deque<Candidate> candidates_;
    std::vector<Candidate*> in_the_race_;
    std::vector<Peer> peers_;
    std::set<std::string> unexported_;
    int most_ranks_ = 0;
};

}  // namespace

void take_turns(const std::vector<const Sampling*>& rows,
                const std::function<bool(std::size_t)>& run) {
    std::vector<std::size_t> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    while (std::ranges::any_of(order, [&](std::size_t row) { return rows[row]->wants_more(); })) {
        std::erase_if(order, [&](std::size_t row) { return !rows[row]->has_time() || !run(row); });
        // Whoever comes later finds the caches and the clock speed as the one before left them.
        std::reverse(order.begin(), order.end());
    }
}

void run_benchmarks(Workshop& workshop, const std::vector<Submission>& submissions,
                    const BenchOptions& options, Report& report) {
    Bench(workshop, options, report).run(submissions);
    conclude(report);
}

}  // namespace strand
