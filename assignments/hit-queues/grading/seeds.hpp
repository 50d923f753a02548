/// \file
/// The step before the student's: finding candidate hits in a suffix array.
#pragma once

#include <cstddef>

#include "problem.hpp"

namespace strand::aligner {

inline constexpr std::size_t seed_length = 22;
inline constexpr std::size_t seed_spacing = 10;
inline constexpr std::size_t max_candidates = 100'000'000;

/// Fills in `input.suffix_array` and `input.hits` from its genome and reads.
///
/// Seeds start at 0, 10, 20, ... of each string. One that holds an N, or that would span two
/// records, matches nothing. Of a string's hits on one diagonal of one record, only the first
/// seed's is kept. Throws InputError when there are more than `limit` hits.
void find_hits(Input& input, std::size_t limit = max_candidates);

}  // namespace strand::aligner
