/// \file
/// From the work on small samples of an input to that on the whole.
#pragma once

#include <span>

#include "grader/apps/estimate/work.hpp"

namespace strand::estimate {

/// Two samples that differ in one size of the input. Its other sizes are at their smallest.
struct Trend {
    Work smaller;
    Work larger;
    double step = 1;   ///< The larger one's size over the smaller one's.
    double reach = 1;  ///< The whole input's size over the larger one's.
    double span = 1;   ///< And over the smallest.
};

/// `smallest` is the sample with all sizes at their smallest, and there is a trend for each size.
Work extrapolate(const Work& smallest, std::span<const Trend> trends);

/// With more or fewer threads that each do the same.
Counts scaled(Counts counts, double factor);

}  // namespace strand::estimate
