#include "grader/apps/estimate/calibration/accuracy.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace strand::estimate {
namespace {

/// From their mean. Those that are equal share a rank.
std::vector<double> ranks_of(const std::vector<double>& values) {
    std::vector<double> ranks(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        for (const double other : values) {
            ranks[i] += other < values[i] ? 0.5 : other > values[i] ? -0.5 : 0;
        }
    }
    return ranks;
}

double rank_correlation(const std::vector<double>& one, const std::vector<double>& other) {
    const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    const std::vector<double> a = ranks_of(one);
    const std::vector<double> b = ranks_of(other);
    return dot(a, b) / std::sqrt(std::max(dot(a, a) * dot(b, b), 1e-12));
}

double error_of(const Model& model, const Observation& seen) {
    return std::abs(std::log(seen.estimated_ratio(model) / seen.ratio));
}

/// Ratios matter most. Times keep the factors from drifting together, and so does a pull towards 1.
double misfit(const Model& model, std::span<const Observation> observations) {
    // Beyond this, an error counts by its size and not by its square, so that one cannot rule.
    constexpr double usual_error = 0.2;
    const auto loss = [](double error) { return std::hypot(error, usual_error); };
    double sum = 0;
    for (const Observation& seen : observations) {
        sum += loss(error_of(model, seen)) +
               0.5 * loss(std::log(model.seconds_for(*seen.own) / seen.seconds));
    }
    for (const auto& [key, factor] : fitted_factors) {
        sum += std::pow(std::log(model.fit.*factor), 2);
    }
    return sum;
}

}  // namespace

std::vector<Observation> observations_of(const Course& course, const Timings& timings,
                                         const std::map<Entry, Work>& works) {
    std::map<std::string, std::string> targets;
    for (const Assignment& assignment : course.assignments()) {
        targets[assignment.name] = assignment.speed.target;
    }
    const auto is_known = [&](const Entry& entry) {
        return timings.contains(entry) && works.contains(entry) && works.at(entry).failure.empty();
    };
    std::vector<Observation> observations;
    for (const auto& [entry, timed] : timings) {
        const Entry target = {entry.assignment, targets[entry.assignment], entry.input};
        if (entry != target && is_known(entry) && is_known(target)) {
            observations.push_back({entry, &works.at(entry), &works.at(target), timed.seconds,
                                    timed.seconds / timings.at(target).seconds});
        }
    }
    return observations;
}

Accuracy accuracy_of(const Model& model, std::span<const Observation> observations) {
    constexpr double near = 1.5;
    struct Ratios {
        std::vector<double> measured;
        std::vector<double> estimated;
    };
    Accuracy accuracy;
    std::map<std::string, std::map<std::string, Ratios>> by_input;
    const double each = 1.0 / static_cast<double>(observations.size());
    for (const Observation& seen : observations) {
        const double factor = std::exp(error_of(model, seen));
        accuracy.share_near += factor <= near ? each : 0;
        accuracy.share_in_range += factor <= model.spread_for(*seen.own, *seen.target) ? each : 0;
        accuracy.worst = std::max(accuracy.worst, factor);
        Ratios& ratios = by_input[seen.entry.assignment][seen.entry.input];
        ratios.measured.push_back(seen.ratio);
        ratios.estimated.push_back(seen.estimated_ratio(model));
    }
    for (const auto& [assignment, inputs] : by_input) {
        for (const auto& [input, ratios] : inputs) {
            accuracy.rank_correlations[assignment] +=
                rank_correlation(ratios.measured, ratios.estimated) / inputs.size();
        }
    }
    return accuracy;
}

Fit fit_to(const Card& card, std::vector<Observation> observations) {
    std::erase_if(observations, [](const Observation& seen) { return seen.entry.is_held_out(); });
    Model model = {card, {}};
    if (observations.empty()) {
        return model.fit;
    }
    double least = misfit(model, observations);
    for (const double step : {1.5, 1.2, 1.08, 1.03}) {
        for (double before = HUGE_VAL; std::exchange(before, least) > least;) {
            for (const auto& [key, factor] : fitted_factors) {
                for (const double change : {step, 1 / step}) {
                    Model tried = model;
                    tried.fit.*factor *= change;
                    if (const double found = misfit(tried, observations); found < least) {
                        least = found;
                        model = tried;
                    }
                }
            }
        }
    }
    // The range is to hold 80 % of solutions that it has not seen, and so holds more of these. The
    // rungs are too tidy to count.
    constexpr double share_held = 0.93;
    std::erase_if(observations, [](const Observation& seen) { return seen.entry.is_rung(); });
    std::vector<double> errors(observations.size());
    std::ranges::transform(observations, errors.begin(),
                           [&](const Observation& seen) { return error_of(model, seen); });
    std::ranges::sort(errors);
    if (!errors.empty()) {
        model.fit.spread = std::exp(errors[static_cast<std::size_t>(share_held * errors.size())]);
    }
    return model.fit;
}

}  // namespace strand::estimate
