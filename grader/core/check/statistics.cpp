#include "grader/core/check/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace strand {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

Ratio estimate_ratio(std::span<const double> times, std::span<const double> reference_times) {
    const std::size_t pairs = times.size() * reference_times.size();
    std::vector<double> ratios;
    ratios.reserve(pairs);
    for (const double time : times) {
        for (const double reference : reference_times) {
            ratios.push_back(time / reference);
        }
    }
    const auto samples = static_cast<double>(times.size() + reference_times.size());
    const double deviation = std::sqrt(static_cast<double>(pairs) * (samples + 1) / 12);
    const auto outside = static_cast<std::size_t>(
        std::max(0.0, static_cast<double>(pairs) / 2 - 1.96 * deviation - 0.5));
    // This runs after every round, on up to 40,000 ratios, so they are not sorted. Ranks must come
    // in ascending order.
    std::size_t done = 0;
    const auto with_rank = [&](std::size_t rank) {
        double* const first = ratios.data();
        std::nth_element(first + std::exchange(done, rank), first + rank, first + pairs);
        return ratios.at(rank);
    };
    const double low = with_rank(outside);
    const double lower_middle = with_rank((pairs - 1) / 2);
    const double upper_middle = with_rank(pairs / 2);
    return {std::sqrt(lower_middle * upper_middle), low, with_rank(pairs - 1 - outside)};
}

bool wants_another_run(const std::vector<double>& times, double seconds_spent) {
    constexpr std::size_t majority = 3;
    constexpr double agreement = 1.03;
    if (times.size() < majority) {
        return true;
    }
    const auto [fastest, slowest] = std::ranges::minmax(times);
    return slowest <= agreement * fastest ? times.size() < 5 && seconds_spent < 0.05
                                          : times.size() < 15 && seconds_spent < 0.3;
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
