#include "grader/core/check/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace strand {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

Ratio estimate_ratio(std::span<const double> times, std::span<const double> reference_times) {
    std::vector<double> logarithms;
    for (const double time : times) {
        for (const double reference : reference_times) {
            logarithms.push_back(std::log(time / reference));
        }
    }
    std::ranges::sort(logarithms);
    const auto pairs = static_cast<double>(logarithms.size());
    const auto samples = static_cast<double>(times.size() + reference_times.size());
    const double deviation = std::sqrt(pairs * (samples + 1) / 12);
    const auto outside =
        static_cast<std::size_t>(std::max(0.0, pairs / 2 - 1.96 * deviation - 0.5));
    return {std::exp(median(logarithms)), std::exp(logarithms[outside]),
            std::exp(logarithms[logarithms.size() - 1 - outside])};
}

double trusted_seconds(double driver_seconds, double grader_seconds) {
    // The grader's clock also counts two messages and two wake-ups.
    constexpr double slack_share = 1.1;
    constexpr double slack_seconds = 0.3e-3;
    const bool borne_out = driver_seconds > 0 && driver_seconds <= grader_seconds &&
                           grader_seconds <= driver_seconds * slack_share + slack_seconds;
    return borne_out ? driver_seconds : grader_seconds;
}

}  // namespace strand
