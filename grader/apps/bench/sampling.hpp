#pragma once

#include <algorithm>
#include <vector>

#include "grader/support/stopwatch.hpp"

namespace strand {

/// The times of one row's runs, and when there are enough of them.
class Sampling {
public:
    /// How long a row is measured for, checks included. One run may take longer.
    static constexpr double budget_seconds = 1.5;

    void add(double seconds) { times_.push_back(seconds); }

    [[nodiscard]] const std::vector<double>& times() const { return times_; }

    /// A GPU's times agree at once; those of threads on a shared machine may never.
    [[nodiscard]] bool wants_more() const {
        constexpr std::size_t fewest_to_agree = 3;
        constexpr std::size_t most = 15;
        constexpr double agreement = 1.02;
        if (times_.empty()) {
            return true;
        }
        const auto [fastest, slowest] = std::ranges::minmax(times_);
        const bool agree = times_.size() >= fewest_to_agree && slowest <= agreement * fastest;
        return !agree && times_.size() < most && watch_.seconds() < budget_seconds;
    }

private:
    Stopwatch watch_;
    std::vector<double> times_;
};

}  // namespace strand
