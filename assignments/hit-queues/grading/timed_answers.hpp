/// \file
/// Checks the answer to a timed input, which would take the serial solution minutes.
#pragma once

#include "grader/harness/spot_check.hpp"
#include "problem.hpp"

namespace strand::aligner {

/// How many fragments the serial solution gets through in about a tenth of a second.
inline std::size_t sample_size(const Input& input) {
    return input.options.paired ? 48 : 512;
}

/// For an input with a layout, and an output of the right shape.
std::optional<std::string> compare_fresh_reads(const Input& input, const Output& output,
                                               SpotCheck& spot_check);

}  // namespace strand::aligner
