/// \file
/// The specification, as plain serial code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "messages.hpp"

namespace strand::suffix_sort {

using HostText = std::span<const std::uint8_t>;

/// The longest text: the sum of two positions must fit in 32 bits.
inline constexpr std::size_t max_text_size = (std::size_t{1} << 31) - 1;

/// The order itself: whether suffix `a` comes strictly before suffix `b`.
bool comes_before(HostText text, std::size_t a, std::size_t b);

/// How many letters two suffixes have in common at their start.
std::size_t shared_letters(HostText text, std::size_t a, std::size_t b);

/// Whether `suffixes` holds every position once, in the order of comes_before(). Takes linear time.
bool is_suffix_array(HostText text, std::span<const std::uint32_t> suffixes);

/// For each suffix, 1 plus the number of distinct beginnings below its own, where a beginning is
/// the first `length` letters, or all that there are.
std::vector<std::uint32_t> ranks_by_prefix(HostText text, std::size_t length);

/// What `task` is given for this text. Only the tasks `keys` and `ranks` use `prefix_length`.
Input make_input(Task task, std::vector<std::uint8_t> text, std::uint32_t prefix_length = 0);

/// The right answer.
Output solve_serially(const Input& input);

}  // namespace strand::suffix_sort
