/// \file
/// The one change to a solution that would gain the most.
#pragma once

#include <optional>
#include <span>

#include "grader/apps/estimate/model.hpp"

namespace strand::estimate {

/// A solution's work on one input.
struct Comparison {
    std::string name;
    Work own;
    std::optional<Work> target = {};
};

struct Advice {
    Bound bound;
    std::string text;             ///< Where, what is wrong there, and what to do.
    std::vector<double> seconds;  ///< For each comparison, once that is done.
};

/// Nothing if no change is likely to gain much. Time below `enough` times the target's is no gain.
std::optional<Advice> advise(const Model& model, std::span<const Comparison> comparisons,
                             double enough);

}  // namespace strand::estimate
