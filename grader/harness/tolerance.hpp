/// \file
/// Comparing numbers whose last digits depend on the order in which they were added up.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <span>

#include "grader/harness/judge.hpp"
#include "grader/support/text.hpp"

namespace strand {

/// A real number may be off by `absolute + relative * |expected|`. Whole numbers must be equal.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
};

/// Says how many of `got` are too far from `expected`, and words the worst. `place` puts an index
/// into words, such as "row 3, column 4". A NaN passes only where one is expected.
template <class Number>
Complaint compare_numbers(std::span<const Number> expected, std::span<const Number> got,
                          Tolerance tolerance,
                          const std::function<std::string(std::size_t)>& place) {
    if (got.size() != expected.size()) {
        return fmt::format("Expected {}, but got {}.", counted(expected.size(), "value"),
                           with_commas(got.size()));
    }
    struct Miss {
        std::size_t index = 0;
        double error = 0;
        double allowed = 0;
        [[nodiscard]] double gravity() const {
            return std::isnan(error) ? INFINITY : allowed > 0 ? error / allowed : error;
        }
    };
    std::size_t misses = 0;
    Miss worst;
    for (std::size_t i = 0; i < got.size(); ++i) {
        if (got[i] == expected[i] || (std::isnan(got[i]) && std::isnan(expected[i]))) {
            continue;
        }
        Miss miss = {i};
        if constexpr (std::is_floating_point_v<Number>) {
            miss.error = std::abs(got[i] - expected[i]);
            miss.allowed = tolerance.absolute + tolerance.relative * std::abs(expected[i]);
            if (std::isfinite(miss.error) && miss.error <= miss.allowed) {
                continue;
            }
        }
        if (++misses == 1 || miss.gravity() > worst.gravity()) {
            worst = miss;
        }
    }
    if (misses == 0) {
        return std::nullopt;
    }
    const std::string values = fmt::format(
        "Expected {}, got {}.{}", +expected[worst.index], +got[worst.index],
        worst.error > 0
            ? fmt::format(" That is {:.3g} off, and {:.3g} is allowed.", worst.error, worst.allowed)
            : "");
    return got.size() == 1
               ? values
               : fmt::format("{} of {} {} wrong. The {} is at {}. {}", with_commas(misses),
                             counted(got.size(), "value"), misses == 1 ? "is" : "are",
                             std::is_floating_point_v<Number> ? "worst" : "first",
                             place(worst.index), values);
}

}  // namespace strand
