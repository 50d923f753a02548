#include "grader/core/check/timing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/core/check/marks.hpp"
#include "grader/core/check/plausibility.hpp"
#include "grader/core/check/statistics.hpp"
#include "grader/core/check/target.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/sha256.hpp"

namespace strand {
namespace {

constexpr std::size_t fewest_repeats = 5;
constexpr std::size_t most_repeats = 200;
constexpr double narrow_interval = 1.06;
constexpr double noisy_interval = 1.3;
/// Each case may have the device for so long, however little is left of the budget.
constexpr double least_device_seconds = 0.15;
constexpr double shortest_reliable_seconds = 2e-3;

double trusted(const Attempt& attempt) {
    return trusted_seconds(attempt.measurements.seconds, attempt.grader_seconds);
}

std::vector<double> each(const std::vector<Attempt>& attempts, auto value) {
    std::vector<double> values(attempts.size());
    std::ranges::transform(attempts, values.begin(), value);
    return values;
}

/// The names come from the submission's process, and end up in reports.
template <class Map>
Map fit_to_show(const Map& named) {
    constexpr std::size_t longest_name = 40;
    constexpr std::size_t most_names = 20;
    Map shown;
    for (auto one = named.begin(); one != named.end() && shown.size() < most_names; ++one) {
        shown[printable(one->first.substr(0, longest_name))] = one->second;
    }
    return shown;
}

/// Measures what is spent of a budget, from its construction on.
class Meter {
public:
    [[nodiscard]] TimingBudget spent() const {
        const DeviceUse now = device_use();
        return {watch_.seconds() - (now.waited_seconds - start_.waited_seconds),
                now.busy_seconds() - start_.busy_seconds()};
    }

private:
    Stopwatch watch_;
    DeviceUse start_ = device_use();
};

bool is_on_device(const Build& build) {
    return !build.devices.empty();
}

/// The processes of a duel.
struct Duellists {
    Duellists(const Workshop& workshop, const Program& own, const std::optional<Program>& theirs,
              int process_count)
        : submission(workshop.open_session(own, process_count)),
          target(theirs ? std::optional(workshop.open_session(*theirs, process_count))
                        : std::nullopt),
          processes(process_count) {
        if (target && is_on_device(submission.build())) {
            submission.start_with(*target, workshop.limits_for(0, processes, Patience::large));
        }
    }
    Duellists(const Duellists&) = delete;
    Duellists& operator=(const Duellists&) = delete;
    ~Duellists() {
        if (target && is_on_device(submission.build())) {
            submission.close_with(*target);
        }
    }

    Session submission;
    std::optional<Session> target;
    int processes;
};

/// One timed case: the submission and the target take turns on the same inputs.
class Duel {
public:
    Duel(Workshop& workshop, std::string name, Duellists& duellists, InputMaker make_input)
        : workshop_(workshop),
          speed_(workshop.assignment().speed),
          name_(std::move(name)),
          submission_(duellists.submission),
          target_(duellists.target),
          make_input_(std::move(make_input)) {}

    /// Returns the submission's failure, if it had one.
    std::optional<Attempt> run(TimingBudget budget) {
        const Meter whole;
        for (int repeat = 0; !is_settled(); ++repeat) {
            const Meter round;
            if (auto failure = run_round(repeat)) {
                return failure;
            }
            const bool is_warm_up = repeat == 0;
            if (is_warm_up && needs_no_warm_up() &&
                2 * round.spent().device_seconds > budget.device_seconds) {
                theirs_.clear();
                break;
            }
            // One repeat has no interval, so a second may overdraw the device's budget.
            const double overdraft = is_warm_up || own_.size() < 2 ? 2 : 1;
            const bool has_time = whole.spent().seconds + round.spent().seconds < budget.seconds &&
                                  whole.spent().device_seconds + round.spent().device_seconds <=
                                      overdraft * budget.device_seconds;
            if (cut_off_ || (!has_time && (!is_warm_up || is_hopeless()))) {
                break;
            }
            if (is_warm_up) {
                own_.clear();
                theirs_.clear();
            }
        }
        if (is_on_device(submission_.build()) && budget.device_seconds < HUGE_VAL) {
            repeat_target();
        }
        return std::nullopt;
    }

    [[nodiscard]] const std::string& name() const { return name_; }

    Timing timing() {
        const Ratio found = ratio();
        Timing timing;
        static_cast<Effort&>(timing) = effort_of(own_, input_);
        timing.name = name_;
        timing.reference_seconds = median(each(theirs_, trusted));
        timing.serial_seconds = serial_seconds();
        timing.ratio = found.estimate;
        timing.ratio_low = found.low;
        timing.ratio_high = found.high;
        timing.repeats = static_cast<int>(own_.size());
        timing.noisy = found.high / found.low > noisy_interval;
        return timing;
    }

    void add_remarks(const Timing& timing, Report& report) const {
        flag_doubts(doubts_, report);
        if (cut_off_) {
            report.notes.push_back(
                fmt::format("On {} the solution was stopped after {}, when it could earn no speed "
                            "marks any more.",
                            timing.name, format_seconds(timing.seconds)));
            return;
        }
        if (timing.noisy &&
            speed_.share_for(timing.ratio_low) != speed_.share_for(timing.ratio_high)) {
            report.flags.emplace_back(
                fmt::format("The machine was noisy during {}: the interval is wide "
                            "enough to matter. Time it again when it is quiet.",
                            timing.name),
                FlagKind::noisy);
        }
        if (timing.max_score > 0 && timing.reference_seconds < shortest_reliable_seconds) {
            report.notes.push_back(
                fmt::format("On this machine {} takes the target rung under {}, so "
                            "its ratio is rough. The case should be made larger.",
                            timing.name, format_seconds(shortest_reliable_seconds)));
        }
        flag_dodged_clock(workshop_.plan(), timing, input_, own_,
                          target_ ? theirs_ : std::vector<Attempt>(), report);
    }

private:
    std::optional<Attempt> run_round(int repeat) {
        input_ = make_input_(repeat);
        RunOrder order = workshop_.order_for(input_, Patience::large);
        order.timed = true;
        // Whoever goes second finds the caches and the clock speed as the other left them.
        const bool target_first = repeat % 2 == 0;
        Attempt theirs;
        if (target_first) {
            theirs = run_target(order);
        }
        RunOrder limited = order;
        limited.interval_seconds = 2 + 1.25 * speed_.zero_at * slowest_target_seconds_;
        Attempt attempt = submission_.run(limited);
        if (attempt.verdict == Verdict::timeout) {
            cut_off_ = true;
            attempt.grader_seconds = *limited.interval_seconds;
        }
        // Also after a failure, which is the solution's only if the target gets through.
        if (!target_first) {
            theirs = run_target(order);
        }
        // The judge sees the target's answer first, so that it can hold the other against it.
        accept_target(order, std::move(theirs));
        attempt = workshop_.assess(submission_, order, std::move(attempt));
        if (attempt.verdict != Verdict::pass && !cut_off_) {
            return attempt;
        }
        std::ranges::copy(attempt.doubts, std::back_inserter(doubts_));
        own_.push_back(std::move(attempt));
        return std::nullopt;
    }

    [[nodiscard]] bool needs_no_warm_up() const {
        constexpr double long_run_seconds = 0.1;
        return !cut_off_ && trusted(own_.back()) > long_run_seconds;
    }

    /// A slow solution's few runs are long, so a hiccup hardly shows in them. It does in the
    /// target's, which must be enough to outvote one.
    void repeat_target() {
        RunOrder order = workshop_.order_for(input_, Patience::large);
        order.timed = true;
        const Meter meter;
        while (wants_another_run(each(theirs_, trusted), meter.spent().device_seconds)) {
            accept_target(order, run_target(order));
        }
    }

    double serial_seconds() {
        if (!serial_seconds_) {
            serial_seconds_ =
                workshop_.judge()
                    .ask({.question = harness::Question::time_serial, .input = input_.file})
                    .seconds;
        }
        return *serial_seconds_;
    }

    Attempt run_target(const RunOrder& order) {
        Attempt attempt = target_ ? target_->run(order) : Attempt();
        if (!target_) {
            attempt.grader_seconds =
                serial_seconds() / expected_speedup(workshop_, name_, input_.workers);
        }
        slowest_target_seconds_ = std::max(slowest_target_seconds_, attempt.grader_seconds);
        return attempt;
    }

    void accept_target(const RunOrder& order, Attempt attempt) {
        if (target_) {
            attempt = workshop_.assess(*target_, order, std::move(attempt));
        }
        if (attempt.verdict != Verdict::pass) {
            throw MachineError(
                fmt::format("the target rung itself got {}, so speed cannot be marked. "
                            "Run `strand verify`.\n{}",
                            name_of(attempt.verdict), attempt.message));
        }
        theirs_.push_back(std::move(attempt));
    }

    [[nodiscard]] Ratio ratio() const {
        // Stopping a solution must not hide its one slow run among quick ones.
        const std::vector<double> own = each(own_, trusted);
        return estimate_ratio(std::span(own).last(cut_off_ ? 1 : own.size()),
                              each(theirs_, trusted));
    }

    [[nodiscard]] bool is_hopeless() const { return ratio().low > 2 * speed_.zero_at; }

    [[nodiscard]] bool is_settled() const {
        if (own_.size() < fewest_repeats) {
            return false;
        }
        const Ratio found = ratio();
        const bool marks_are_certain = speed_.share_for(found.low) == speed_.share_for(found.high);
        return found.high / found.low < narrow_interval || own_.size() >= most_repeats ||
               (marks_are_certain && own_.size() >= 2 * fewest_repeats);
    }

    Workshop& workshop_;
    const SpeedMarks& speed_;
    std::string name_;
    Session& submission_;
    std::optional<Session>& target_;
    InputMaker make_input_;
    PreparedInput input_;
    std::vector<Attempt> own_;
    std::vector<Attempt> theirs_;
    std::vector<std::string> doubts_;  ///< Also those of the warm-up.
    std::optional<double> serial_seconds_;
    double slowest_target_seconds_ = 0;
    bool cut_off_ = false;
};

int workers_asked_by(const Assignment& assignment, const std::string& timed_case) {
    return std::ranges::find(assignment.timed, timed_case, &Recipe::name)->workers;
}

/// Returns whether the submission came through.
bool hold(Duel duel, TimingBudget budget, double points, const SpeedMarks& speed, Report& report) {
    progress(fmt::format("{}: timing {}", report.assignment, duel.name()));
    CaseResult result = {
        .name = "timed/" + duel.name(), .stage = speed_stage, .verdict = Verdict::pass};
    if (const std::optional<Attempt> failure = duel.run(budget)) {
        result.verdict = failure->verdict;
        result.message = failure->message;
        result.printed = failure->printed;
    } else {
        Timing timing = duel.timing();
        timing.max_score = points;
        timing.score = points * speed.share_for(timing.ratio);
        duel.add_remarks(timing, report);
        report.timings.push_back(timing);
    }
    report.cases.push_back(result);
    return result.verdict == Verdict::pass;
}

}  // namespace

std::optional<std::string> obstacle_to_timing(const Assignment& assignment, const Plan& plan) {
    if (assignment.timed.empty()) {
        return "this assignment has no timed cases";
    }
    if (plan.obstacle_to_timing) {
        return plan.obstacle_to_timing;
    }
    for (const Scaling& scaling : assignment.scalings) {
        if (const int needed = 2 * workers_asked_by(assignment, scaling.from);
            scaling.strict && usable_cores() < needed) {
            return fmt::format("{} needs {} cores, and this machine has {}", scaling.name, needed,
                               usable_cores());
        }
    }
    if (!has_target(assignment)) {
        return "this copy of the course was handed out with no time to compare yours with";
    }
    return std::nullopt;
}

void measure_speed(Workshop& workshop, Candidate& candidate, const std::vector<TimedCase>& recipes,
                   const Trial* own_input, std::uint64_t seed, TimingBudget budget,
                   Report& report) {
    const Assignment& assignment = workshop.assignment();
    const Program program = candidate.program(workshop.plan().main());
    const std::optional<Program> target = target_program(workshop);
    if (!target) {
        report.notes.push_back(
            fmt::format("The speed marks are an estimate: the time of '{}' is not measured, but "
                        "worked out from the serial solution's and the expected speed-up.",
                        report.target));
    }
    const int cores = usable_cores();
    const TimingTurn turn(workshop.plan(), false);
    if (turn.is_disturbed()) {
        report.flags.emplace_back(
            "Another command of Strand ran beside the timing, and may have disturbed it.");
    }

    const Meter meter;
    std::size_t left = recipes.size() + (own_input != nullptr ? 1 : 0);
    const auto next_share = [&] {
        const auto shares = static_cast<double>(left--);
        return TimingBudget{
            (budget.seconds - meter.spent().seconds) / shares,
            std::max(least_device_seconds,
                     (budget.device_seconds - meter.spent().device_seconds) / shares)};
    };
    // Starting a process on a device holds up everyone's timed runs, so those serve several cases.
    std::unique_ptr<Duellists> duellists;
    const auto duellists_for = [&](int processes) -> Duellists& {
        if (!duellists || !is_on_device(program.build) || duellists->processes != processes) {
            duellists.reset();
            duellists = std::make_unique<Duellists>(workshop, program, target, processes);
        }
        return *duellists;
    };
    for (const TimedCase& recipe : recipes) {
        // Inputs betray the seeds that they were made from, so none is made from `seed` itself.
        CaseSpec spec = spec_for(recipe, seed_from(std::to_string(seed)));
        spec.workers = std::min(spec.workers, cores);
        spec.timed = true;
        const auto generate = [&](int repeat) {
            spec.repeat = repeat;
            spec.salt = seed_from(fmt::format("{}/{}/{}", seed, recipe.name, repeat));
            return workshop.prepare(harness::Question::generate, spec);
        };
        // First, so that all cases share the cost of starting.
        Duellists& started = duellists_for(spec.one_rank ? 1 : spec.workers);
        const bool came_through =
            hold(Duel(workshop, recipe.name, started, generate), next_share(),
                 assignment.speed_points_for(recipe.weight), assignment.speed, report);
        if (!came_through) {
            return;
        }
        if (!candidate.submission().is_reference) {
            flag_if_far_ahead(workshop, report.timings.back(), generate, report);
        }
    }
    for (const Scaling& scaling : assignment.scalings) {
        add_scaling(assignment, scaling, report);
        if (scaling.strict && cores < workers_asked_by(assignment, scaling.to) &&
            std::ranges::count(report.timings, scaling.name, &Timing::name) > 0) {
            report.notes.push_back(fmt::format(
                "This machine has {0} cores, so {1} is marked on the gain up to {0} workers. The "
                "gain up to {2} was not measured.",
                cores, scaling.name, workers_asked_by(assignment, scaling.to)));
        }
    }
    if (own_input != nullptr && target) {
        hold(Duel(workshop, "input", duellists_for(own_input->input.processes()),
                  [&](int) { return own_input->input; }),
             next_share(), 0, assignment.speed, report);
    }
}

Effort effort_of(const std::vector<Attempt>& attempts, const PreparedInput& input) {
    const harness::Measurements& last = attempts.back().measurements;
    std::map<std::string, double> apart = last.seconds_apart;
    for (auto& part : apart) {
        part.second = median(each(attempts, [&](const Attempt& run) {
            const auto same = run.measurements.seconds_apart.find(part.first);
            return same == run.measurements.seconds_apart.end() ? 0 : same->second;
        }));
    }
    return {.seconds = median(each(attempts, trusted)),
            .seconds_apart = fit_to_show(apart),
            .amount = input.workload.amount,
            .unit = input.workload.unit,
            .workers = input.workers,
            .counters = fit_to_show(last.counters.values)};
}

}  // namespace strand
