/// \file
/// The handout's rules, judged from what a solution did and never from its text.
#pragma once

#include <fmt/format.h>

#include "grader/harness/judge.hpp"
#include "grader/technologies/cuda/counters.hpp"
#include "messages.hpp"

namespace strand {

inline Complaint broken_rule(const Input& input, const Counters& counters) {
    constexpr std::size_t enough_to_share = 1000;
    if (input.numbers.size() < enough_to_share || !counters.has(cuda_counter::bytes_read)) {
        return std::nullopt;
    }
    const double read = counters.sum(cuda_counter::bytes_read);
    if (const std::size_t bytes = input.numbers.size() * sizeof(Number); read < bytes) {
        return fmt::format(
            "Rule 1 is \"kernels do the counting\", but they read {} of the numbers' {} bytes. "
            "Move the loop from the host into a kernel.",
            read, bytes);
    }
    return std::nullopt;
}

}  // namespace strand
