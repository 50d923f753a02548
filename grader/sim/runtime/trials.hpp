/// \file
/// Finds out what the unwritten values of a launch can change, by trying others in their place.
///
/// Up to its first read of such a value a launch depends on none. There the process is forked, once
/// for each trial. A trial makes up every unwritten value that is read, runs the launch to its end,
/// and compares what it has stored and printed with the first trial.
#pragma once

#include <string_view>

#include "grader/sim/runtime/runtime.hpp"

namespace strand::sim {

inline bool is_in_trial() {
    return runtime.unwritten.trial != nullptr;
}

/// The host reaches such memory only by copies, so a spoiled value can be followed through it.
inline bool can_be_spoiled(const Region& region) {
    return region.owner == Owner::runtime && region.space == Space::global;
}

/// Returns in each trial, with nothing, and at last in the calling process.
Verdict hold_trials();

// These are for a trial.

/// Replaces those of the bytes that are unwritten or spoiled; all if there is no region.
void make_up_bytes(const Region* region, Address address, std::size_t bytes, Address caller);
std::uint64_t make_up_variable(unsigned bytes, Address caller);

void note_comparison(std::uint64_t a, std::uint64_t b, unsigned bytes);
void note_trial_store(const Region& region, Address address, std::size_t bytes);
void note_trial_output(std::string_view text);

[[noreturn]] void finish_trial();

/// Ends a trial that has met a fault, or has gone another way than the first.
[[noreturn]] void fail_trial();

}  // namespace strand::sim
