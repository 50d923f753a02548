/// \file
/// What is wrong with an output, in words for the student.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "grader/harness/counters.hpp"
#include "serial.hpp"

namespace strand::suffix_sort {

/// The first `length` letters of a suffix, or all that it has.
std::string beginning_of(HostText text, std::size_t suffix, std::size_t length);

/// A wrong size, or a position outside the text. What passes here may be indexed safely.
std::optional<std::string> explain_shape(const Input& input, const Output& output);

/// The first difference between a well-shaped output and the right one, and its likely cause.
std::optional<std::string> explain_difference(const Input& input, const Output& output);

/// The handout's rule that the counters show to be broken.
std::optional<std::string> explain_broken_rule(const Input& input, const Counters& counters);

}  // namespace strand::suffix_sort
