/// \file
/// Checking, explaining and printing minimizer lists.
#pragma once

#include <optional>
#include <ostream>
#include <span>
#include <string>

#include "minimizers/grading/messages.hpp"

namespace strand::minimizers {

/// What is wrong, in words for the student, or nothing.
using Finding = std::optional<std::string>;

/// The right answer to the whole job: lists, or their digests if the input has a layout.
Output right_answer(const Input& input);

/// Why `output` is not one list for each read, or one digest for each block.
Finding check_lists_shape(const Input& input, const Output& output);

/// The first difference from the right answer and its likely cause. The shape must be right.
Finding compare_lists(const Input& input, const Output& output);

/// The same for an input with a layout, looking only at these `places` of its order.
Finding compare_blocks(const Input& input, const Output& output,
                       std::span<const std::size_t> places);

/// Writes a line for each list: every value and a space, or "-1 " if there is none.
void write_lists(const MinimizerLists& lists, std::ostream& out);

/// The index of the first entry that differs, or that only one of the two has.
std::optional<std::size_t> first_difference(const Column& expected, const Column& got);

/// "offsets[3] is 0, but should be 12.", or the like about their sizes, if the two differ.
Finding compare_columns(const std::string& name, const Column& expected, const Column& got);

}  // namespace strand::minimizers
