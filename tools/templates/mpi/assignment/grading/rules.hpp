/// \file
/// The handout's rules, judged from what a solution did and never from its text.
#pragma once

#include <fmt/format.h>

#include "grader/harness/judge.hpp"
#include "grader/technologies/mpi/counters.hpp"
#include "messages.hpp"

namespace strand {

inline Complaint broken_rule(const Input& input, const Counters& counters) {
    constexpr std::size_t enough_to_share = 1000;
    if (input.task != Task::all || input.workers == 1 || !counters.has(mpi_counter::bytes)) {
        return std::nullopt;
    }
    const std::vector<double> bytes = counters.list(mpi_counter::bytes);
    double to_root = 0;
    for (int from = 1; from < input.workers; ++from) {
        to_root += bytes.at(from * input.workers);
    }
    // Half of the counts at half a byte each: far below what any honest design sends.
    if (input.numbers.size() >= enough_to_share && 4 * to_root < input.numbers.size()) {
        return fmt::format(
            "Rule 1 is \"the other ranks do their share\", but for {} numbers they sent the root "
            "{} bytes. Scatter the numbers, and gather the counts.",
            input.numbers.size(), to_root);
    }
    return std::nullopt;
}

}  // namespace strand
