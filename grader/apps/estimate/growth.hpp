/// \file
/// From the work on small samples of an input to that on the whole.
#pragma once

#include <span>

#include "grader/apps/estimate/work.hpp"

namespace strand::estimate {

/// How the work changes with one size of the input.
struct Trend {
    Work smaller = {};  ///< On a sample that differs from the largest in this size alone.
    double step = 1;    ///< The largest one's size over this one's.
    double reach = 1;   ///< The whole input's size over the largest one's.
};

/// There is a trend for each size.
Work extrapolate(const Work& largest, std::span<const Trend> trends);

/// With more or fewer threads that each do the same.
Counts scaled(Counts counts, double factor);

}  // namespace strand::estimate
