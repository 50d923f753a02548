/// \file
/// Runs a solution under the profiler on samples of an input, and works out what the whole takes.
#pragma once

#include "grader/apps/estimate/card.hpp"
#include "grader/apps/estimate/work.hpp"
#include "grader/core/check/workshop.hpp"

namespace strand::estimate {

/// NAME=VALUE, for a profiled program that is to believe that it runs on `card`.
Arguments variables_for(const Card& card);

/// The recipe's own way to shrink, or else one that takes each large number in it for a size.
Sample sample_of(const Recipe& recipe);

/// May be used from several threads.
class Sampler {
public:
    /// The workshop's plan must be the simulator's.
    Sampler(Workshop& workshop, const Card& card);

    [[nodiscard]] Program build(const Submission& submission) const;

    /// Its places are still stacks.
    [[nodiscard]] Work work_on(const Program& program, const Recipe& recipe) const;

    /// The same for a rung, without places. It is worked out only once.
    [[nodiscard]] Work work_of_rung(const std::string& rung, const Recipe& recipe) const;

    /// From the rung, or in a student's bundle from the record of it.
    [[nodiscard]] Work work_of_target(const Recipe& recipe) const;

private:
    Workshop& workshop_;
    Build build_;
};

}  // namespace strand::estimate
