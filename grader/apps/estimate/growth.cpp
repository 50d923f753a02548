#include "grader/apps/estimate/growth.hpp"

#include <algorithm>
#include <cmath>

namespace strand::estimate {
namespace {

using sim::Growth;

double ratio_of(double part, double whole, double otherwise = 1) {
    return part > 0 && whole > 0 ? part / whole : otherwise;
}

/// Which whole power of the size a growth has, beyond the first.
double power_of(double growth, const Trend& trend) {
    constexpr double least_power = 0.75;
    const double power = std::log(growth / trend.step) / std::log(trend.step);
    return power < least_power ? 0 : std::round(power);
}

/// How far a part's counts may vary by chance.
struct Noise {
    bool is_minor;  ///< It has little of the work, so that no power of the size can be told.
    bool is_rough;  ///< Several sizes share the samples' room, so that no logarithm can.
};

/// What one part's counts come to when one size of the input grows to the full.
class Projection {
public:
    Projection(const Counts& smaller, const Counts& larger, const Trend& trend, Noise noise)
        : smaller_(smaller),
          larger_(larger),
          noise_(noise),
          step_(trend.step),
          reach_(trend.reach),
          seen_growth_(ratio_of(larger.steps, smaller.steps)),
          power_(power_of(seen_growth_, trend)),
          boost_(find_boost()),
          growth_(ratio_of(along_line(&Counts::steps), larger.steps) * boost_) {}

    [[nodiscard]] Counts counts() const {
        Counts full = larger_;
        // In a small sample idle lanes hide the growth, but no warp can hold more than 32.
        const double warp_use = ratio_of(larger_.steps, 32 * larger_.warp_spans);
        const double block_use =
            ratio_of(larger_.steps, larger_.block_threads * larger_.block_spans);
        for (const auto& [key, member, growth] : sim::all_counts) {
            const double use = member == &Counts::block_spans ? block_use : warp_use;
            const double own = along_line(member);
            if (growth == Growth::with_work) {
                full.*member = std::max(own * boost_, larger_.*member * growth_ * use);
            } else if (growth == Growth::by_itself) {
                full.*member = own * boost_for(member);
            } else if (growth == Growth::as_data) {
                full.*member = own;
            }
        }
        if (seen_growth_ > 1.2 && warp_spans_stall()) {
            keep_pace_with_warps(full);
        }
        full.launches = launches();
        shape_grid(full);
        return full;
    }

private:
    /// A fixed part, and one in proportion to the size.
    [[nodiscard]] double along_line(double Counts::* member) const {
        const double low = smaller_.*member;
        const double high = larger_.*member;
        const double slope = std::max(high - low, 0.0) / (1 - 1 / step_);
        const double all_from = noise_.is_rough ? 0.7 * high : high;
        return high + (slope >= all_from ? high : slope) * (reach_ - 1);
    }

    /// By how much the work outgrows the size: as in n log n, or as a power.
    [[nodiscard]] double find_boost() const {
        constexpr double least_excess = 1.03;
        const double excess = seen_growth_ / step_;
        if (excess < least_excess || (noise_.is_rough && power_ == 0)) {
            return 1;
        }
        return power_ == 0 || noise_.is_minor
                   ? 1 + (1 - 1 / excess) * std::log(reach_) / std::log(step_)
                   : std::pow(reach_, power_);
    }

    /// Only what has itself outgrown the size shares in that.
    [[nodiscard]] double boost_for(double Counts::* member) const {
        return larger_.*member > step_ * smaller_.*member * 1.01 ? boost_ : 1;
    }

    /// Whether the threads' work has grown, and that of the warps has hardly.
    [[nodiscard]] bool warp_spans_stall() const {
        return ratio_of(larger_.warp_spans, smaller_.warp_spans) < std::sqrt(seen_growth_);
    }

    /// The sample has not filled its warps, so their requests have had no chance to grow either.
    void keep_pace_with_warps(Counts& full) const {
        const double factor = ratio_of(full.warp_spans, larger_.warp_spans);
        for (const auto member :
             {&Counts::requests, &Counts::lines, &Counts::ideal_lines, &Counts::turns,
              &Counts::loads, &Counts::wavefronts, &Counts::ideal_wavefronts, &Counts::misses}) {
            full.*member = std::max(full.*member, larger_.*member * factor);
        }
    }

    /// One for each piece of the input, or one for each round of something that halves or doubles.
    [[nodiscard]] double launches() const {
        constexpr double fewest_to_tell = 8;
        constexpr double least_power = 0.7;
        const double low = smaller_.launches;
        const double high = larger_.launches;
        if (high >= fewest_to_tell && high >= low * std::pow(step_, least_power)) {
            return along_line(&Counts::launches);
        }
        const double more = std::max(high - low, 0.0) * std::log(reach_) / std::log(step_);
        return noise_.is_rough ? high : high + std::min(more, 2 * high);
    }

    /// How far more work means longer threads, and not more of them: from 0 to 1.
    [[nodiscard]] double lengthening() const {
        constexpr double least_growth = 1.2;
        constexpr double tolerance = 0.3;
        const double longer = std::min(ratio_of(larger_.typical_steps, smaller_.typical_steps),
                                       ratio_of(larger_.longest, smaller_.longest));
        const double share =
            seen_growth_ < least_growth ? 0 : std::log(longer) / std::log(seen_growth_);
        return share < tolerance ? 0 : share > 1 - tolerance ? 1 : share;
    }

    void shape_grid(Counts& full) const {
        const double longer = lengthening();
        const double more_launches = ratio_of(full.launches, larger_.launches);
        const double grid = ratio_of(larger_.blocks, larger_.launches);
        const double widening = grid / ratio_of(smaller_.blocks, smaller_.launches);
        const double each = std::max(growth_ / more_launches, 1.0);
        // A grid that covers its items would have grown, unless one block covers them all.
        // So would its mean, unless one more launch came by chance.
        const bool should_widen =
            larger_.launches == smaller_.launches && (grid >= 8 || seen_growth_ > 1.5);
        const bool is_fixed =
            widening < 1.01 && (longer == 1 || (grid >= 2 && (longer > 0 || should_widen)));
        const bool has_met_limit = longer > 0 && grid >= 8 && widening < 0.7 * step_;
        if (is_fixed || has_met_limit) {
            full.blocks = larger_.blocks * more_launches;
        } else if (widening < 1.01) {
            full.blocks = larger_.blocks * more_launches * std::pow(each, 1 - longer);
        }
        full.longest = larger_.longest * more_launches * std::pow(each, longer);
    }

    const Counts& smaller_;
    const Counts& larger_;
    Noise noise_;
    double step_;
    double reach_;
    double seen_growth_;
    double power_;
    double boost_;
    double growth_;  ///< Of the threads' steps, from the larger sample to the whole.
};

double steps_of(const Work& work) {
    double steps = 0;
    for (const Part& part : work.parts) {
        steps += part.runs_code() ? part.counts.steps : 0;
    }
    return steps;
}

/// A part with less of the steps than this is minor.
constexpr double minor_share = 0.1;

Counts project(const Part& part, const Trend& trend, Noise noise) {
    const Part* before = trend.smaller.find(part);
    const Counts smaller = before != nullptr ? before->counts : scaled(part.counts, 1 / trend.step);
    return Projection(smaller, part.counts, trend, noise).counts();
}

/// The factor by which a count grows with some sizes, and the factor by which those do.
struct Rise {
    double count;
    double sizes;

    /// The share of the count that is in proportion to them.
    [[nodiscard]] double share() const { return std::clamp((count - 1) / (sizes - 1), 0.0, 1.0); }
};

/// Two rises multiply for the share of a count that follows both, and otherwise add. If the two
/// shares come to more than the whole, the excess must follow both.
double combined(Rise one, Rise other) {
    constexpr double by_chance = 0.35;
    const double both = one.share() + other.share() - 1;
    const double joint = both > by_chance ? both / (one.share() * other.share()) : 0;
    return std::max(one.count + other.count - 1 + joint * (one.count - 1) * (other.count - 1),
                    std::min(one.count, other.count));
}

Counts project_all(const Part& part, std::span<const Trend> trends, bool is_minor) {
    Counts counts = part.counts;
    double reach = 1;
    for (const Trend& trend : trends) {
        if (trend.step <= 1) {
            continue;
        }
        const Counts grown = project(part, trend, {is_minor, trends.size() > 1});
        for (const auto& [key, member, growth] : sim::all_counts) {
            const double seen = part.counts.*member;
            counts.*member = reach == 1 || seen == 0
                                 ? grown.*member
                                 : seen * combined({counts.*member / seen, reach},
                                                   {grown.*member / seen, trend.reach});
        }
        reach *= trend.reach;
    }
    // No block is longer than the longest, and a launch has no more of them than it has.
    counts.longest = std::min(
        std::max(counts.longest, counts.block_spans * ratio_of(counts.launches, counts.blocks)),
        counts.block_spans);
    return counts;
}

void doubt(Work& work, const std::string& reason) {
    if (std::ranges::count(work.doubts, reason) == 0) {
        work.doubts.push_back(reason);
    }
}

void add_doubts(const Part& part, const Trend& trend, Work& whole) {
    if (const Part* before = trend.smaller.find(part); before == nullptr) {
        doubt(whole, "other kernels run as the input grows, and still others may at full size");
    } else if (power_of(ratio_of(part.counts.steps, before->counts.steps), trend) > 0) {
        doubt(whole,
              "its work grows with the square of the size in the samples, and it is far faster if "
              "that stops at some limit");
    }
}

}  // namespace

Counts scaled(Counts counts, double factor) {
    for (const sim::Count& count : sim::all_counts) {
        counts.*count.member *= count.growth == Growth::not_at_all ? 1 : factor;
    }
    counts.longest = std::min(counts.longest, counts.block_spans);
    return counts;
}

Work extrapolate(const Work& largest, std::span<const Trend> trends) {
    Work whole = largest;
    for (Part& part : whole.parts) {
        const bool is_minor = part.counts.steps < minor_share * steps_of(largest);
        for (const Trend& trend : trends) {
            if (trend.step > 1 && part.runs_code() && !is_minor) {
                add_doubts(part, trend, whole);
            }
        }
        part.counts = project_all(part, trends, is_minor);
    }
    return whole;
}

}  // namespace strand::estimate
