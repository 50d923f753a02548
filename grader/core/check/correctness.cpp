#include "grader/core/check/correctness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/core/check/behaviour.hpp"
#include "grader/core/check/shrink.hpp"
#include "grader/core/check/target.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/progress.hpp"

namespace strand {
namespace {

/// Cases that share a process.
struct Batch {
    Flavour flavour = Flavour::fast;
    Launch launch;

    auto operator<=>(const Batch&) const = default;
};

struct Finished {
    Batch batch;
    Attempt attempt;
};

/// The runs of one trial, by the place of their flavour in flavours_to_check(): 0 is the main one.
using Runs = std::map<std::size_t, Finished>;

/// After these, the rest of a stage would only repeat the failure, and slowly.
bool ends_stage(Verdict verdict) {
    return is_failure(verdict) && verdict != Verdict::wrong_answer &&
           verdict != Verdict::rule_broken;
}

/// A sanitizer can say more about these than a plain run has.
bool is_worth_a_closer_look(Verdict verdict) {
    return verdict == Verdict::pass || verdict == Verdict::wrong_answer ||
           verdict == Verdict::crash || verdict == Verdict::memory_error ||
           verdict == Verdict::rule_broken;
}

/// A race or a bad access is the cause, and a wrong answer or a crash only its effect.
const Finished& most_telling(const Runs& runs) {
    const auto rank = [](const Runs::value_type& run) {
        const Verdict verdict = run.second.attempt.verdict;
        const bool is_cause = verdict == Verdict::race || verdict == Verdict::memory_error ||
                              verdict == Verdict::deadlock || verdict == Verdict::crash;
        return is_cause && run.first > 0 ? 0 : is_failure(verdict) ? 1 : 2;
    };
    return std::ranges::min_element(runs, {}, rank)->second;
}

class Examination {
public:
    Examination(Workshop& workshop, Candidate& candidate, std::span<const Trial> trials,
                const CorrectnessOptions& options, Report& report)
        : workshop_(workshop),
          candidate_(candidate),
          trials_(trials),
          options_(options),
          report_(report),
          flavours_(flavours_to_check(workshop)),
          runs_(trials.size()) {}

    void run() {
        std::map<Batch, std::vector<std::size_t>> plain;
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            if (trials_[i].runs) {
                plain[batch_for(trials_[i], flavours_[0])].push_back(i);
            }
        }
        run_batches(plain);
        run_batches(closer_looks());
        if (simulator_gave_up()) {
            fall_back_to_compute_sanitizer();
        }
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            report_.cases.push_back(result_of(i));
        }
        add_example();
        add_simulator_results();
        add_most_telling_behaviour();
    }

private:
    [[nodiscard]] Batch batch_for(const Trial& trial, Flavour flavour) const {
        return {flavour, workshop_.launch_for(trial.input.workers,
                                              flavour == Flavour::sim ? trial.devices : 1)};
    }

    [[nodiscard]] bool deserves_closer_look(std::size_t i) const {
        return !trials_[i].large && runs_[i].contains(0) &&
               is_worth_a_closer_look(runs_[i].at(0).attempt.verdict);
    }

    [[nodiscard]] std::map<Batch, std::vector<std::size_t>> closer_looks() const {
        std::map<Batch, std::vector<std::size_t>> batches;
        for (const Flavour flavour : std::span(flavours_).subspan(1)) {
            for (std::size_t i = 0; i < trials_.size(); ++i) {
                if (deserves_closer_look(i)) {
                    batches[batch_for(trials_[i], flavour)].push_back(i);
                }
            }
        }
        return batches;
    }

    void run_batches(const std::map<Batch, std::vector<std::size_t>>& batches) {
        for_each_index(batches.size(), options_.parallel_runs, [&](std::size_t index) {
            const auto& [batch, members] =
                *std::next(batches.begin(), static_cast<std::ptrdiff_t>(index));
            try {
                run_batch(batch, members);
            } catch (const MachineError& error) {
                if (batch.flavour == flavours_[0] && !batch.launch.compute_sanitizer) {
                    throw;
                }
                const std::scoped_lock lock(mutex_);
                report_.flags.push_back(fmt::format(
                    "Some checks for hidden faults did not run on this machine: {}", error.what()));
            }
        });
    }

    void run_batch(const Batch& batch, const std::vector<std::size_t>& members) {
        const Program& program = candidate_.program(batch.flavour);
        if (program.verdict != Verdict::pass) {
            // Code that hides from a sanitizer must not pass for want of one.
            const CaseResult failure = build_failure(program);
            Attempt attempt;
            attempt.verdict =
                batch.flavour == Flavour::sim ? Verdict::unsupported : failure.verdict;
            attempt.message = failure.message;
            record(members[0], batch, std::move(attempt));
            return;
        }
        Session session = workshop_.open_session(program, batch.launch);
        std::set<std::string> ended_stages;
        for (const std::size_t i : members) {
            if (!ended_stages.contains(trials_[i].blank.stage)) {
                progress(fmt::format("{}: case {}", report_.assignment, trials_[i].blank.name));
                Attempt attempt = workshop_.attempt(session, order_for(trials_[i], batch));
                if (ends_stage(attempt.verdict)) {
                    ended_stages.insert(trials_[i].blank.stage);
                }
                record(i, batch, std::move(attempt));
            }
        }
    }

    [[nodiscard]] RunOrder order_for(const Trial& trial, const Batch& batch) const {
        const bool is_slow =
            trial.large || batch.flavour == Flavour::sim || batch.launch.compute_sanitizer;
        RunOrder order =
            workshop_.order_for(trial.input, trial.blank.stage == input_stage ? Patience::unmarked
                                             : is_slow                        ? Patience::large
                                                                              : Patience::small);
        order.detail =
            trial.profile && options_.counts ? sim::LineDetail::include : sim::LineDetail::skip;
        return order;
    }

    void record(std::size_t trial, const Batch& batch, Attempt attempt) {
        const std::size_t pass =
            batch.launch.compute_sanitizer
                ? flavours_.size()
                : std::ranges::find(flavours_, batch.flavour) - flavours_.begin();
        const std::scoped_lock lock(mutex_);
        runs_[trial][pass] = {batch, std::move(attempt)};
    }

    /// On a GPU, CUDA that the simulator lacks is no reason to leave the mark open.
    bool simulator_gave_up() {
        bool gave_up = false;
        for (Runs& runs : runs_) {
            gave_up |=
                std::erase_if(runs, [](const Runs::value_type& run) {
                    return run.first > 0 && run.second.attempt.verdict == Verdict::unsupported;
                }) > 0;
        }
        return gave_up;
    }

    void fall_back_to_compute_sanitizer() {
        report_.flags.emplace_back(
            "The simulator cannot run this solution, so compute-sanitizer checked it instead. That "
            "finds bad accesses but no races in global memory. `--backend sim` says what is "
            "missing.");
        std::map<Batch, std::vector<std::size_t>> batches;
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            if (deserves_closer_look(i)) {
                Batch batch = batch_for(trials_[i], Flavour::gpu);
                batch.launch.compute_sanitizer = true;
                batches[batch].push_back(i);
            }
        }
        run_batches(batches);
    }

    [[nodiscard]] CaseResult result_of(std::size_t i) const {
        CaseResult result = trials_[i].blank;
        if (runs_[i].empty()) {
            result.message = trials_[i].runs ? "Not run, since an earlier case of its stage failed."
                                             : "Not run: too large for the simulator.";
            return result;
        }
        const Attempt& attempt = most_telling(runs_[i]).attempt;
        result.verdict = attempt.verdict;
        if (!result.hidden) {
            result.message = attempt.message;
            result.printed = attempt.printed;
        } else if (is_failure(result.verdict)) {
            // A message or the solution's own output could give the input away.
            result.message = fmt::format(
                "This hidden case is of the same kind as '{}', with other "
                "data and settings. Try inputs of your own with --input.",
                result.name.substr(0, result.name.rfind('/')));
        }
        return result;
    }

    void add_example() {
        const std::span results = std::span(report_.cases).last(trials_.size());
        const auto failed = std::ranges::find_if(results, [](const CaseResult& result) {
            return is_failure(result.verdict) && result.verdict != Verdict::not_implemented &&
                   !leaves_mark_open(result.verdict) && !result.hidden;
        });
        if (!options_.shrink || failed == results.end()) {
            return;
        }
        const auto i = static_cast<std::size_t>(failed - results.begin());
        const auto& [batch, attempt] = most_telling(runs_[i]);
        if (const Program& program = candidate_.program(batch.flavour);
            program.verdict == Verdict::pass) {
            Session session = workshop_.open_session(program, batch.launch);
            failed->example = find_example(workshop_, candidate_.submission(), session, trials_[i],
                                           order_for(trials_[i], batch), attempt);
        }
    }

    void add_simulator_results() {
        std::optional<CaseResult> leaks;
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            for (const auto& [pass, run] : runs_[i]) {
                if (run.batch.flavour != Flavour::sim || run.attempt.verdict != Verdict::pass) {
                    continue;
                }
                if (!leaks) {
                    leaks = {.name = "no-leaks", .stage = leak_stage, .verdict = Verdict::pass};
                }
                add_minor_findings(run.attempt.simulated, trials_[i].blank.hidden, *leaks);
                if (trials_[i].profile && options_.counts) {
                    add_profile(trials_[i].blank.name, run.attempt.simulated,
                                target_counts(workshop_, trials_[i]), candidate_.submission(),
                                public_headers(workshop_.assignment()), report_);
                }
            }
        }
        if (leaks) {
            report_.cases.push_back(*leaks);
        }
    }

    /// Of the cases with several workers, the largest shows best how they share the work.
    void add_most_telling_behaviour() {
        std::optional<std::size_t> largest;
        for (std::size_t i = 0; i < trials_.size(); ++i) {
            const PreparedInput& input = trials_[i].input;
            if (input.workers > 1 && !trials_[i].blank.hidden && runs_[i].contains(0) &&
                !ends_stage(runs_[i].at(0).attempt.verdict) &&
                (!largest || input.workload.amount >= trials_[*largest].input.workload.amount)) {
                largest = i;
            }
        }
        if (largest && options_.counts) {
            add_behaviour(trials_[*largest].blank.name,
                          runs_[*largest].at(0).attempt.measurements.counters,
                          trials_[*largest].input.workers, report_);
        }
    }

    void add_minor_findings(const sim::Results& results, bool hidden, CaseResult& leaks) {
        for (const sim::Finding& finding : results.findings) {
            const std::string text(trim(shorten_paths(sim::render_finding(finding))));
            if (!finding.is_note && leaks.verdict == Verdict::pass) {
                leaks.verdict = Verdict::memory_error;
                leaks.message = hidden ? "Device memory is not freed in a hidden case." : text;
            } else if (finding.is_note && !hidden &&
                       noted_.emplace(finding.file, finding.line).second) {
                report_.notes.push_back(text);
            }
        }
    }

    Workshop& workshop_;
    Candidate& candidate_;
    std::span<const Trial> trials_;
    const CorrectnessOptions& options_;
    Report& report_;
    std::vector<Flavour> flavours_;
    std::mutex mutex_;
    std::vector<Runs> runs_;
    std::set<std::pair<std::string, int>> noted_;
};

}  // namespace

std::vector<Flavour> flavours_to_check(const Workshop& workshop) {
    if (workshop.backend() == Backend::sim) {
        return {Flavour::sim};
    }
    if (workshop.backend() == Backend::gpu) {
        return {Flavour::gpu, Flavour::sim};
    }
    if (workshop.assignment().uses.threads) {
        return {Flavour::fast, Flavour::thread, Flavour::address};
    }
    return {Flavour::fast, Flavour::address};
}

void check_correctness(Workshop& workshop, Candidate& candidate, std::span<const Trial> trials,
                       const CorrectnessOptions& options, Report& report) {
    const Program& program = candidate.program(workshop.main_flavour());
    if (program.verdict == Verdict::pass) {
        report.warnings = excerpt(shorten_paths(program.log));
        Examination(workshop, candidate, trials, options, report).run();
        return;
    }
    report.cases.push_back(build_failure(program));
    for (const Trial& trial : trials) {
        report.cases.push_back(trial.blank);
        report.cases.back().message = "Not run, since the solution was not built.";
    }
}

}  // namespace strand
