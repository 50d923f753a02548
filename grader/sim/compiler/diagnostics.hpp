/// \file
/// What to make of g++'s messages about rewritten code: how they read, and whose fault they show.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grader/sim/compiler/messages.hpp"
#include "grader/sim/compiler/source.hpp"

namespace strand::sim {

/// `output` without what would mislead: the lambda that a kernel's body has become, the text of the
/// simulator's own headers, and the caret under any line that differs in `compiled`.
std::string fit_to_original(std::string_view output, const Source& compiled);

/// For a g++ that has failed: throws MachineError, Unsupported, or CompileError with `shown`.
/// `architecture` is the card that it compiled for, as in sm_90.
[[noreturn]] void blame(int status, const std::vector<Message>& messages, const std::string& shown,
                        int architecture);

}  // namespace strand::sim
