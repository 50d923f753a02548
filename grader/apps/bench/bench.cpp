#include "grader/apps/bench/bench.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <set>

#include "grader/apps/bench/limits.hpp"
#include "grader/apps/bench/peers.hpp"
#include "grader/apps/bench/sampling.hpp"
#include "grader/core/check/behaviour.hpp"
#include "grader/core/check/marks.hpp"
#include "grader/core/check/target.hpp"
#include "grader/core/check/timing.hpp"
#include "grader/support/progress.hpp"
#include "grader/technologies/mpi/counters.hpp"

namespace strand {
namespace {

/// Two such buffers are far more than any processor's cache holds.
constexpr std::uint64_t gauge_bytes = std::uint64_t{256} << 20;

/// The timed runs of a row. If one fails, it is the last.
std::vector<Attempt> take_runs(Workshop& workshop, Session& session, RunOrder order) {
    order.timed = true;
    const Attempt first = workshop.attempt(session, order);
    // A run of seconds needs no warm-up.
    if (first.verdict != Verdict::pass || first.grader_seconds > Sampling::budget_seconds) {
        return {first};
    }
    std::vector<Attempt> attempts;
    for (Sampling sampling; sampling.wants_more();) {
        const Attempt& attempt = attempts.emplace_back(workshop.attempt(session, order));
        if (attempt.verdict != Verdict::pass) {
            break;
        }
        sampling.add(attempt.measurements.seconds);
    }
    return attempts;
}

/// One input of a workload.
struct Point {
    const Benchmark& benchmark;
    CaseSpec spec;
    PreparedInput input;
};

struct Messages {
    std::string name;
    Counters counters;
    int ranks = 0;
};

class Bench {
public:
    Bench(Workshop& workshop, const BenchOptions& options, Report& report)
        : workshop_(workshop),
          options_(options),
          report_(report),
          workloads_(chosen_workloads(workshop.assignment(), options.workloads)) {}

    void run(const std::vector<Submission>& submissions) {
        find_peers();
        build(submissions);
        const FileLock lock = take_timing_lock(workshop_.plan());
        for (const Benchmark& benchmark : workloads_) {
            measure_workload(benchmark);
        }
        if (!unexported_.empty()) {
            report_.notes.push_back(
                fmt::format("No peer ran on {}: the assignment has no file format for that work.",
                            fmt::join(unexported_, ", ")));
        }
        if (messages_) {
            add_behaviour(workshop_.plan(), messages_->name, messages_->counters, messages_->ranks,
                          report_);
        }
        if (!report_.benchmarks.empty()) {
            measure_machine();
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
            if (is_named || (options_.all_packaged_peers && has_work)) {
                add_packaged_peer(declared);
            }
        }
        for (const std::string& command : commands) {
            peers_.push_back(outside_peer(command));
        }
    }

    void add_packaged_peer(const PackagedPeer& declared) {
        if (std::optional<Peer> peer = packaged_peer(workshop_, declared)) {
            peers_.push_back(std::move(*peer));
        } else {
            report_.notes.push_back(
                fmt::format("The peer {} is not installed. On Debian and Ubuntu it is in {}.",
                            declared.name, declared.package));
        }
    }

    void build(const std::vector<Submission>& submissions) {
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
        for (const CaseSpec& spec : specs_of(benchmark, options_.workloads)) {
            if (in_the_race_.empty() && std::ranges::none_of(peers_, runs_here)) {
                return;
            }
            progress(fmt::format("{}: making the input", benchmark.name));
            const Point point = {benchmark, spec,
                                 workshop_.prepare(harness::Question::generate, spec)};
            const std::size_t rows_before = report_.benchmarks.size();
            std::erase_if(in_the_race_, [&](Candidate* one) { return !add_row(*one, point); });
            if (std::ranges::any_of(peers_, runs_here)) {
                add_peers_rows(point);
            }
            if (report_.benchmarks.size() > rows_before && std::exchange(is_first, false)) {
                add_serial_rate(point);
            }
        }
    }

    /// Returns false, and adds a case instead, if the solution fails.
    bool add_row(Candidate& candidate, const Point& point) {
        const std::string label = printable(candidate.submission().label);
        const PreparedInput& input = point.input;
        if (std::ranges::count(point.benchmark.skipped_rungs, label) > 0) {
            return true;
        }
        progress(fmt::format("{}: {} with {}", point.benchmark.name, label,
                             counted(input.workers, "worker")));
        Session session =
            workshop_.open_session(candidate.program(workshop_.plan().main()), input.workers);
        const std::vector<Attempt> attempts =
            take_runs(workshop_, session, workshop_.order_for(input, Patience::unmarked));
        const Attempt& last = attempts.back();
        if (last.verdict != Verdict::pass) {
            record({.name = label,
                    .stage = speed_stage,
                    .verdict = last.verdict,
                    .message = last.message,
                    .printed = last.printed},
                   point);
            return false;
        }
        Measurement row;
        static_cast<Effort&>(row) = effort_of(attempts, input);
        row.solution = label;
        row.peak_memory_bytes = last.peak_memory_bytes;
        row.runs = static_cast<int>(attempts.size());
        const bool is_of_interest =
            &candidate == &candidates_.front() || label == workshop_.assignment().speed.target;
        if (is_of_interest && input.workers > 1 && !point.benchmark.pure_compute.values.empty()) {
            try_to_measure("The bounds of " + point.benchmark.name,
                           [&] { row.bounds = bounds_of(session, point); });
        }
        record(std::move(row), point);
        return true;
    }

    /// The solution's time if it only computed, and if it only sent its messages.
    std::map<std::string, double> bounds_of(Session& session, const Point& point) {
        const auto require_pass = [](const Attempt& attempt) {
            if (attempt.verdict != Verdict::pass) {
                throw MachineError(fmt::format("the solution got {}. {}", name_of(attempt.verdict),
                                               attempt.message));
            }
        };
        // Only a run that is not timed counts the bytes.
        const Attempt counting =
            workshop_.attempt(session, workshop_.order_for(point.input, Patience::large));
        require_pass(counting);
        if (!messages_ || point.input.workers > messages_->ranks) {
            messages_ = {point.benchmark.name, counting.measurements.counters, point.input.workers};
        }

        CaseSpec spec = point.spec;
        for (const auto& [key, value] : point.benchmark.pure_compute.values) {
            spec.settings.values[key] = value;
        }
        const PreparedInput input = workshop_.prepare(harness::Question::generate, spec);
        const std::vector<Attempt> computing =
            take_runs(workshop_, session, workshop_.order_for(input, Patience::large));
        require_pass(computing.back());
        session.close();

        const Limit transfer = transfer_limit(
            workshop_, input.workers, counting.measurements.counters.list(mpi_counter::bytes));
        return {{"compute", effort_of(computing, input).seconds}, {"transfer", transfer.seconds}};
    }

    void add_peers_rows(const Point& point) {
        const std::optional<ExportedInput> exported = export_for_peers(workshop_, point.input);
        if (!exported) {
            unexported_.insert(point.benchmark.name);
            return;
        }
        std::erase_if(peers_, [&](const Peer& peer) {
            if (!peer.runs_on(point.benchmark.name)) {
                return false;
            }
            progress(fmt::format("{}: the peer {}", point.benchmark.name, peer.name));
            auto result = measure_peer(workshop_, peer, *exported);
            if (auto* failure = std::get_if<CaseResult>(&result)) {
                failure->name = "peer " + peer.name;
                record(std::move(*failure), point);
                return true;
            }
            record(std::get<Measurement>(std::move(result)), point);
            return false;
        });
    }

    void add_serial_rate(const Point& point) {
        progress(fmt::format("{}: the serial solution", point.benchmark.name));
        const harness::JudgeReply reply = workshop_.judge().ask(
            {.question = harness::Question::time_serial, .input = point.input.file});
        report_.limits.push_back({"serial, " + point.benchmark.name, reply.seconds,
                                  point.input.workload.amount, point.input.workload.unit});
    }

    void measure_machine() {
        const auto add = [&](const std::vector<Limit>& limits) {
            report_.limits.insert(report_.limits.end(), limits.begin(), limits.end());
        };
        try_to_measure("The host's limits", [&] { add(host_limits(workshop_, gauge_bytes)); });
        if (workshop_.plan().backend == "gpu") {
            try_to_measure("The device's limits",
                           [&] { add(device_limits(workshop_, gauge_bytes)); });
        }
    }

    /// The rows are worth having even without what they are compared with.
    void try_to_measure(const std::string& what, const std::function<void()>& measure) {
        try {
            measure();
        } catch (const MachineError& error) {
            report_.notes.push_back(
                fmt::format("{} could not be measured: {}", what, error.what()));
        }
    }

    void record(Measurement row, const Point& point) {
        row.name = point.benchmark.name;
        row.about = point.benchmark.about;
        if (const std::optional<Sweep>& sweep = point.benchmark.sweep) {
            row.sweep = {sweep->key, point.spec.settings.integer(sweep->key, 0)};
        }
        report_.benchmarks.push_back(std::move(row));
    }

    void record(CaseResult failure, const Point& point) {
        failure.name = fmt::format("{} ({})", point.benchmark.name, failure.name);
        report_.cases.push_back(std::move(failure));
    }

    Workshop& workshop_;
    const BenchOptions& options_;
    Report& report_;
    std::vector<Benchmark> workloads_;
    std::deque<Candidate> candidates_;
    std::vector<Candidate*> in_the_race_;
    std::vector<Peer> peers_;
    std::set<std::string> unexported_;
    std::optional<Messages> messages_;  ///< Of the first run with the most ranks.
};

}  // namespace

void run_benchmarks(Workshop& workshop, const std::vector<Submission>& submissions,
                    const BenchOptions& options, Report& report) {
    Bench(workshop, options, report).run(submissions);
    conclude(report);
}

}  // namespace strand
