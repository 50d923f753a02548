/// \file
/// The serial solution, which every answer is compared with.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "problem.hpp"

namespace strand::aligner::serial {

/// The number of the record that holds the base at `position`.
std::uint32_t record_number(const Lists<Base>& genome, std::uint32_t position);
Interval record_at(const Lists<Base>& genome, std::uint32_t position);

/// The best score at each sink that a path can reach, by sink. Paths keep to genome positions
/// `limits.begin` to `limits.end` and to diagonals `lowest` to `highest`, all four included.
std::vector<Alignment> scores_by_sink(std::span<const Base> string, std::span<const Base> genome,
                                      Interval limits, std::int64_t lowest, std::int64_t highest,
                                      Costs costs);

BestTwo best_two(std::span<const Alignment> alignments);

/// What Scorer::score_hits finds for one hit.
Alignment score_hit(const Input& input, const Hit& hit);

Interval window_of(const Input& input, const Hit& hit, Alignment anchor);

/// What Scorer::score_mates finds for one hit.
BestTwo score_mate(const Input& input, const Hit& hit, Alignment anchor);

/// Counts the fragments, single reads or pairs, in which every read reaches the threshold.
std::uint32_t count_aligned(const Input& input, std::span<const BestTwo> results);

/// The answer for each read of `input.reads` once, whatever its layout.
Output solve_originals(const Input& input);

}  // namespace strand::aligner::serial
