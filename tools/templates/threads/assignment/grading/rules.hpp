/// \file
/// The handout's rules, judged from what a solution did and never from its text.
#pragma once

#include <fmt/format.h>

#include "grader/harness/judge.hpp"
#include "grader/technologies/threads/counters.hpp"
#include "messages.hpp"

namespace strand {

inline Complaint broken_rule(const Input& input, const Counters& counters) {
    constexpr std::size_t enough_to_share = 1000;
    if (input.task != Task::all || !counters.has(thread_counter::peak)) {
        return std::nullopt;
    }
    const double at_once = counters.sum(thread_counter::peak);
    if (input.numbers.size() >= enough_to_share && at_once + 1 < input.workers) {
        return fmt::format(
            "Rule 1 is \"use all threads at the same time\", but for threads = {} the solution had "
            "at most {} running beside the caller. Start them all before you join the first.",
            input.workers, at_once);
    }
    if (const double unjoined = counters.sum(thread_counter::unjoined); unjoined > 0) {
        return fmt::format("Rule 2 is \"join every thread\", but the solution left {} unjoined.",
                           unjoined);
    }
    return std::nullopt;
}

}  // namespace strand
