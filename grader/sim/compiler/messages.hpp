/// \file
/// g++'s messages about rewritten code, made to fit the code that its author wrote.
#pragma once

#include <string>
#include <string_view>

#include "grader/sim/compiler/source.hpp"

namespace strand::sim {

/// `output` without what would mislead: the lambda that a kernel's body has become, the text of the
/// simulator's own headers, and the caret under any line that differs in `compiled`.
std::string fit_to_original(std::string_view output, const Source& compiled);

}  // namespace strand::sim
