/// \file
/// The judge's inputs: made from a case's settings, read from a user's file, or shrunk.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "grader/harness/judge_protocol.hpp"
#include "messages.hpp"

namespace strand::itemsets {

/// Makes a case of assignment.toml, which explains the settings. The repeats of a timed case have
/// nothing in common, and none holds a pattern or a transaction twice if that can be helped.
Input generate_input(const CaseSpec& spec);

/// A count such as "2877", or a percentage of `transactions` such as "7%", which is rounded up.
/// \throws InputError if it is neither, or is 0.
support_t parse_min_support(std::string_view text, std::uint64_t transactions);

/// Reads a user's file for mining. \throws InputError, also for a result that is sure to be too
/// big.
Input import_input(const CaseSpec& spec, std::vector<std::string>& warnings);

/// Throws the InputError that tells a user which limit their `min_support` runs into.
[[noreturn]] void refuse(const Input& input, Refusal refusal);

/// Inputs with fewer transactions, patterns or items.
std::vector<Input> smaller_inputs(const Input& input);

}  // namespace strand::itemsets
