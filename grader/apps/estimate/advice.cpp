#include "grader/apps/estimate/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/apps/estimate/growth.hpp"
#include "grader/core/report/chart/chart.hpp"
#include "grader/support/text.hpp"

namespace strand::estimate {
namespace {

/// What there must be less of, for a part with this bound to get faster.
double burden_of(const Model& model, const Part& part, Bound bound) {
    const Counts& counts = part.counts;
    switch (bound) {
        case Bound::arithmetic:
        case Bound::divergence:
            return counts.instructions;
        case Bound::loads:
        case Bound::uncoalesced:
            return counts.lines + counts.wavefronts;
        case Bound::launches:
            return counts.launches;
        case Bound::library:
            return part.kind == "library" ? model.cost_of(part).seconds : 0;
        default:
            return model.cost_of(part).dram_bytes;
    }
}

/// The target's burden over the solution's. With no target, half is taken to be possible.
double reachable_share(const Model& model, const Comparison& comparison, Bound bound) {
    const auto total = [&](const Work& work) {
        double sum = 0;
        for (const Part& part : work.parts) {
            sum += burden_of(model, part, bound);
        }
        return std::max(sum, 1e-12);
    };
    return comparison.target ? std::min(total(*comparison.target) / total(comparison.own), 1.0)
                             : 0.5;
}

/// The counts of a part once its bound has been dealt with.
Counts mended(const Model& model, Counts counts, Bound bound, double share) {
    switch (bound) {
        case Bound::idle:
            counts.block_spans = counts.warp_spans / 8;
            counts.block_threads = 256;
            counts.longest = std::min(counts.longest, counts.block_spans / model.warps());
            return counts;
        case Bound::uncoalesced:
            counts.lines = counts.ideal_lines;
            counts.turns = std::min(counts.turns, counts.ideal_lines);
            counts.stores = counts.ideal_stores;
            return counts;
        case Bound::conflicts:
            counts.wavefronts = counts.ideal_wavefronts;
            return counts;
        case Bound::local:
            counts.local_accesses = 0;
            return counts;
        case Bound::divergence:
            return scaled(counts, std::max(counts.thread_instructions / 32 /
                                               std::max(counts.instructions, 1.0),
                                           share));
        case Bound::atomics:
            counts.atomics /= 32;
            counts.hottest /= 32;
            return counts;
        case Bound::launches:
            counts.launches *= share;
            counts.blocks *= share;
            return counts;
        case Bound::copies:
        case Bound::allocations:
        case Bound::host:
            return {};
        default:
            return scaled(counts, share);
    }
}

std::string in_words(double number) {
    return number < 1e4 ? fmt::format("{:.{}f}", number, number < 10 ? 1 : 0)
                        : chart::format_value(number, chart::Unit::number);
}

std::string beside_target(double share, bool has_target, const char* what) {
    return has_target && share < 0.9
               ? fmt::format(", and the solution has {} times the target's {}", in_words(1 / share),
                             what)
               : "";
}

/// The line to look at, and what follows the part's name.
std::pair<Spot, std::string> explain(const Model& model, const Part& part, Bound bound,
                                     const Comparison& comparison) {
    const Counts& counts = part.counts;
    const double share = reachable_share(model, comparison, bound);
    const auto more = [&](const char* what) {
        return beside_target(share, comparison.target.has_value(), what);
    };
    const auto times = [](double actual, double ideal) {
        return in_words(actual / std::max(ideal, 1.0));
    };
    switch (bound) {
        case Bound::idle:
            return {Spot::origin,
                    fmt::format(
                        "keeps about {} of the card's {} warps at work. Start more threads, "
                        "and give each less to do.",
                        with_commas(std::max(std::llround(model.cost_of(part).busy_warps), 1LL)),
                        with_commas(std::llround(model.warps())))};
        case Bound::dram:
            return {
                Spot::origin,
                fmt::format("moves {} through DRAM{}. Keep fewer bytes for each item, or join "
                            "passes so that the data need not be stored between them.",
                            chart::format_value(model.cost_of(part).dram_bytes, chart::Unit::bytes),
                            more("bytes"))};
        case Bound::uncoalesced:
            return {Spot::uncoalesced,
                    fmt::format("touches {} times as many lines of the cache as its bytes would "
                                "fill, most of all here. Let neighbouring threads use neighbouring "
                                "addresses, or move more with each access.",
                                times(counts.lines, counts.ideal_lines))};
        case Bound::conflicts:
            return {Spot::conflicts,
                    fmt::format("takes {} times the turns at shared memory that it needs, most of "
                                "all here. Pad the rows, or let neighbouring threads use "
                                "neighbouring words.",
                                times(counts.wavefronts, counts.ideal_wavefronts))};
        case Bound::loads:
            return {
                Spot::loads,
                fmt::format("spends its time on loads, most of all here{}. Load wider words, and "
                            "keep in registers what is used again.",
                            more("accesses"))};
        case Bound::local:
            return {
                Spot::local,
                "indexes a thread's own array with a variable here, so the array lies in memory "
                "and not in registers. Work on a short piece of it at a time, in loops of a "
                "fixed length."};
        case Bound::arithmetic:
            return {Spot::arithmetic,
                    fmt::format("spends its time on instructions, most of all here{}. Do less for "
                                "each item: share work between neighbours, or handle several items "
                                "in one word.",
                                more("instructions"))};
        case Bound::divergence:
            return {Spot::divergence,
                    fmt::format("has {} of a warp's 32 threads at work on average, and loses the "
                                "most here. Give the threads of a warp work of equal length.",
                                times(counts.thread_instructions, counts.instructions))};
        case Bound::atomics:
            return {
                Spot::atomics,
                fmt::format("makes {} atomic updates of global memory, most of them here. Add up "
                            "in a register or within the block first, and update once.",
                            in_words(counts.atomics))};
        case Bound::library:
            return {Spot::origin,
                    fmt::format("goes over {} items in all{}. Give it fewer or smaller items, or "
                                "call it less often.",
                                in_words(counts.items), more("time in libraries"))};
        case Bound::launches:
            return {
                Spot::origin,
                fmt::format("is started {}, with little to do for each start or block{}. Do more "
                            "in each, and wait for the device less often.",
                            counted(std::llround(counts.launches), "time"),
                            more("launches and waits"))};
        case Bound::copies:
            return {Spot::origin,
                    fmt::format("take {} across the bus. Keep the data on the device.",
                                chart::format_value(counts.bytes, chart::Unit::bytes))};
        case Bound::allocations:
            return {Spot::origin,
                    fmt::format("are called {} while the clock runs, first from here. Use memory "
                                "that was allocated before, and give Thrust an allocator.",
                                counted(std::llround(counts.launches), "time"))};
        default:
            return {Spot::origin, "works while the device waits. Move that work into a kernel."};
    }
}

/// What comes of dealing with one bound, in all parts that have it.
struct Remedy {
    double gain = 0;  ///< The sum of the logarithms.
    std::vector<double> seconds = {};
    const Part* part = nullptr;  ///< The one that gains the most.
    const Comparison* comparison = nullptr;
};

Remedy try_mending(const Model& model, std::span<const Comparison> comparisons, Bound bound,
                   double enough) {
    Remedy remedy;
    double largest_share = 0;
    for (const Comparison& comparison : comparisons) {
        const double share = reachable_share(model, comparison, bound);
        const double before = model.seconds_for(comparison.own);
        const double floor = comparison.target ? enough * model.seconds_for(*comparison.target) : 0;
        double after = before;
        for (const Part& part : comparison.own.parts) {
            const Cost cost = model.cost_of(part);
            if (cost.bound != bound || before <= floor) {
                continue;
            }
            Part better = part;
            better.counts = mended(model, part.counts, bound, share);
            const double saved = std::max(cost.seconds - model.cost_of(better).seconds, 0.0);
            after -= saved;
            if (saved / before > largest_share) {
                largest_share = saved / before;
                remedy.part = &part;
                remedy.comparison = &comparison;
            }
        }
        // One change seldom takes a solution past the target, whatever the counts would allow.
        after = std::min(std::max(after, floor / enough), before);
        remedy.gain += std::log(std::max(before, floor) / std::max(after, floor));
        remedy.seconds.push_back(after);
    }
    return remedy;
}

}  // namespace

std::optional<Advice> advise(const Model& model, std::span<const Comparison> comparisons,
                             double enough) {
    constexpr double least_gain = 0.03;
    std::optional<Advice> best;
    double best_gain = least_gain;
    for (std::size_t index = 0; index < bound_names.size(); ++index) {
        const auto bound = static_cast<Bound>(index);
        const Remedy remedy = try_mending(model, comparisons, bound, enough);
        if (remedy.gain <= best_gain || remedy.part == nullptr) {
            continue;
        }
        const Part& part = *remedy.part;
        const auto [spot, text] = explain(model, part, bound, *remedy.comparison);
        const std::string place = bound == Bound::host ? "" : part.place_of(spot);
        const bool is_small_chore = bound == Bound::launches && !part.runs_code();
        best_gain = remedy.gain;
        best = {
            bound,
            fmt::format("{}{}{} {}", place, place.empty() ? "" : ": ",
                        part.runs_code() ? '`' + part.title() + '`' : part.title(),
                        is_small_chore ? "take the time, each by its fixed cost. Make fewer, and "
                                         "leave counts on the device where a kernel can read them."
                                       : text),
            remedy.seconds};
    }
    return best;
}

}  // namespace strand::estimate
