/// \file
/// The handout's rules, judged from what a solution did and never from its text.
#pragma once

#include <fmt/format.h>

#include "grader/harness/judge.hpp"
#include "grader/technologies/openmp/counters.hpp"
#include "messages.hpp"

namespace strand {

inline Complaint broken_rule(const Input& input, const Counters& counters) {
    constexpr std::size_t enough_to_share = 1000;
    if (input.task != Task::all || input.numbers.size() < enough_to_share) {
        return std::nullopt;
    }
    const double offered = counters.sum(openmp_counter::offered);
    if (const double team = counters.sum(openmp_counter::largest_team); team < offered) {
        return fmt::format(
            "Rule 1 is \"use all the threads\", but of {} the largest parallel region had {}. A "
            "`for` pragma starts none without `parallel`.",
            offered, team);
    }
    return std::nullopt;
}

}  // namespace strand
