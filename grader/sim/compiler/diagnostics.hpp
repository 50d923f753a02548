/// \file
/// Whose fault a failed compilation is.
#pragma once

#include <string_view>

namespace strand::sim {

/// Whether CUDA has this name, judged by the families that the simulator lacks in whole or part.
bool is_real_cuda_name(std::string_view name);

/// Throws Unsupported, MachineError or CompileError if g++ failed, or if it has found device code
/// that uses the host's functions or variables. `output` must be in the C locale, and have no
/// columns. `architecture` is the card that it was compiled for, as in sm_90.
void judge_compilation(int status, std::string_view output, int architecture);

}  // namespace strand::sim
