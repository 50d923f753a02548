/// \file
/// What to make of g++'s messages about rewritten code: how they read, and whose fault they show.
#pragma once

#include <string>
#include <string_view>

#include "grader/sim/compiler/source.hpp"

namespace strand::sim {

/// `output` without what would mislead: the lambda that a kernel's body has become, the text of the
/// simulator's own headers, and the caret under any line that differs in `compiled`.
std::string fit_to_original(std::string_view output, const Source& compiled);

/// Throws Unsupported, MachineError or CompileError if g++ failed, or if it has found device code
/// that uses the host's functions or variables. `output` must be in the C locale, and have no
/// columns. `architecture` is the card that it was compiled for, as in sm_90.
void judge_compilation(int status, std::string_view output, int architecture);

}  // namespace strand::sim
