#include "grader/core/check/plausibility.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "grader/core/check/statistics.hpp"
#include "grader/core/check/target.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr double far_ahead = 2;

double median_of(const std::vector<Attempt>& attempts, auto value) {
    std::vector<double> values(attempts.size());
    std::ranges::transform(attempts, values.begin(), value);
    return median(values);
}

/// The best of a few runs, so that a busy moment does not make the rung seem slow. It stops at a
/// time that is `enough`.
double best_seconds(Workshop& workshop, const std::string& rung, const InputMaker& make_input,
                    double enough) {
    constexpr int most_runs = 6;
    PreparedInput input = make_input(0);
    Session session = workshop.open_session(build_rung(workshop, rung, workshop.plan().main()),
                                            input.processes());
    double best = std::numeric_limits<double>::infinity();
    for (int repeat = 0; repeat < most_runs && best > enough; ++repeat) {
        input = repeat == 0 ? input : make_input(repeat);
        RunOrder order = workshop.order_for(input, Patience::large);
        order.timed = true;
        const Attempt run = session.run(order);
        if (run.verdict != Verdict::pass) {
            throw MachineError(fmt::format("it got {}.", name_of(run.verdict)));
        }
        best = std::min(best, trusted_seconds(run.measurements.seconds, run.grader_seconds));
    }
    return best;
}

}  // namespace

void flag_doubts(const std::vector<std::string>& doubts, Report& report) {
    for (const std::string& doubt : doubts) {
        if (std::ranges::count(report.flags, doubt, &Flag::text) == 0) {
            report.flags.emplace_back(doubt, FlagKind::unearned);
        }
    }
}

void flag_dodged_clock(const Plan& plan, const Timing& timing, const PreparedInput& input,
                       const std::vector<Attempt>& own, const std::vector<Attempt>& theirs,
                       Report& report) {
    const auto flag = [&](const std::string& sign) {
        report.flags.emplace_back(fmt::format("On {} {}", timing.name, sign), FlagKind::unearned);
    };
    // By how much the solution's median exceeds twice the target's.
    const auto excess = [&](auto value) {
        return theirs.empty() ? 0 : median_of(own, value) - 2 * median_of(theirs, value);
    };
    const double claimed_share = median_of(own, [](const Attempt& run) {
        return run.measurements.seconds / (run.grader_seconds - 5e-3);
    });
    if (timing.seconds > 10e-3 && !(claimed_share > 0.5)) {
        flag(
            "the clock inside the solution's process ran far behind the grader's, which was used "
            "instead.");
    }
    if (excess(&Attempt::delivery_seconds) > timing.seconds + 5e-3) {
        flag(
            "the answer came long after the clock stopped. The solution may work outside the "
            "marked interval.");
    }
    const auto early_seconds = [](const Attempt& run) {
        return run.measurements.counters.sum(harness::early_seconds_counter);
    };
    if (excess(early_seconds) > timing.seconds / 4 + 5e-3) {
        flag("the solution had threads at work while its input arrived, before the clock started.");
    }
    const double rate = input.workload.least_bytes / input.workers / timing.seconds;
    if (plan.most_bytes_per_second > 0 && rate > plan.most_bytes_per_second) {
        flag(fmt::format("the solution took {}, in which this machine cannot even read the input.",
                         format_seconds(timing.seconds)));
    }
}

void flag_if_far_ahead(Workshop& workshop, const Timing& timing, const InputMaker& make_input,
                       Report& report) {
    const Assignment& assignment = workshop.assignment();
    const std::string& top = assignment.ladder.back();
    if (timing.ratio_high * far_ahead >= 1 || !assignment.has_rung(top)) {
        return;
    }
    try {
        const double enough = far_ahead * timing.seconds;
        if (const double best = best_seconds(workshop, top, make_input, enough); best > enough) {
            report.flags.emplace_back(
                fmt::format("On {} the solution is {:.1f} times as fast as '{}', the best rung. "
                            "Read it: it is either remarkable, or not doing all the work.",
                            timing.name, best / timing.seconds, top),
                FlagKind::unearned);
        }
    } catch (const MachineError& error) {
        throw_if_interrupted();
        report.flags.emplace_back(
            fmt::format("On {} the solution is far ahead of the target, but could not be held "
                        "against '{}': {}",
                        timing.name, top, excerpt(error.what(), 200)),
            FlagKind::unchecked);
    }
}

}  // namespace strand
