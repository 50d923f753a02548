/// \file
/// Inputs and wrong answers, in words.
#pragma once

#include <optional>
#include <string>

#include "grader/harness/counters.hpp"
#include "problem.hpp"

namespace strand::aligner {

/// What a drill reports when the container is right.
DrillReport expected_report(const Drill& drill, const Options& options);

/// The first difference from expected_report(). Any report is safe to pass.
std::optional<std::string> explain_report(const Input& input, const DrillReport& report);

/// Why `output` cannot be an answer to `input` at all.
std::optional<std::string> explain_shape(const Input& input, const Output& output);

/// The first difference between two outputs of the right shape.
std::optional<std::string> explain_difference(const Input& input, const Output& expected,
                                              const Output& output);

/// The handout's rule that the counters show to be broken.
std::optional<std::string> broken_rule(const Input& input, const Counters& counters);

std::string describe_input(const Input& input);

}  // namespace strand::aligner
