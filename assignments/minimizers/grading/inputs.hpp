/// \file
/// Where the minimizer assignments' inputs come from.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "grader/harness/judge_protocol.hpp"
#include "grader/harness/pieces.hpp"
#include "minimizers/grading/messages.hpp"

namespace strand::minimizers {

/// The most bases in one input: a position then fits in 32 bits, with room to round up.
inline constexpr std::uint64_t max_bases = 4'000'000'000;
/// The most reads in one input.
inline constexpr std::uint64_t max_reads = 500'000'000;

/// Makes a case of `assignment.toml`. README.md in this folder lists the settings.
Input generate_input(const CaseSpec& spec);

/// Reads a user's files, one after the other. If there are `pieces`, they get all but the last
/// reads, and only a single read's length is limited. Throws InputError.
Input import_input(const CaseSpec& spec, std::vector<std::string>& warnings,
                   Pieces<Input>* pieces = nullptr);

/// Inputs with fewer or shorter reads, boldest first.
std::vector<Input> smaller_inputs(const Input& input);

/// The parameters, and the reads or a summary of them.
std::string describe_input(const Input& input);

/// How many bases the solution gets.
std::uint64_t total_bases(const Input& input);

/// How many reads it gets.
std::uint64_t total_reads(const Input& input);

/// Bases as letters.
std::string spell(std::span<const base_t> bases);

}  // namespace strand::minimizers
