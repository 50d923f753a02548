/// \file
/// Where inputs come from: a case's seed, a user's files, or a larger input that failed.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "grader/harness/judge_protocol.hpp"
#include "problem.hpp"

namespace strand::aligner {

/// Reads `scheme`, `threshold`, `max_fragment`, `pool` and `hits_per_read`.
Options options_from(const Settings& settings);

/// Fills in `input.genome` and `input.record_names`.
void read_genome(const std::filesystem::path& path, Input& input);

/// Lowers the pool's capacity to the number of hits, since slots beyond that are never used.
void trim_pool(Input& input);

/// A case of assignment.toml, with no layout yet.
Input generate_originals(const CaseSpec& spec);

/// With `copies` in the settings, lays out so many new fragments for each, which differ in
/// every repeat.
void choose_layout(const CaseSpec& spec, Input& input);

/// Reads GENOME, READS and perhaps MATES, and finds their hits. Throws InputError.
Input import_files(const CaseSpec& spec, std::vector<std::string>& warnings);

/// The table that `strand run` writes.
void write_table(const Input& input, const Output& output, std::ostream& out);

/// Smaller inputs of the same kind, boldest first.
std::vector<Input> smaller_inputs(const Input& input);

}  // namespace strand::aligner
