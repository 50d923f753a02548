/// \file
/// What the judge tells a student: inputs, wrong answers and their likely causes, broken rules.
#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "grader/harness/counters.hpp"
#include "messages.hpp"

namespace strand::itemsets {

/// All of a tiny input, or the sizes of a larger one.
std::string describe_input(const Input& input);

/// Says why an output is not even shaped like an answer, if it is not.
std::optional<std::string> explain_shape(const Input& input, const Output& output);

/// Names the first wrong support, and the mistake that would give all of `got` if there is one.
std::optional<std::string> explain_supports(const Input& input,
                                            const std::vector<support_t>& expected,
                                            const std::vector<support_t>& got);

/// Names the first itemset that is missing, wrongly listed or wrongly counted.
std::optional<std::string> explain_levels(const Input& input, const std::vector<Level>& expected,
                                          const std::vector<Level>& got);

/// Quotes the rule of the handout that the counters show to be broken, if any.
std::optional<std::string> explain_rules(const Input& input, const Counters& counters);

/// Writes one itemset a line, as "3 17 40 (2891)", with `separator` between the items.
void write_listing(const Input& input, const std::vector<Level>& levels, std::string_view separator,
                   std::ostream& out);

}  // namespace strand::itemsets
