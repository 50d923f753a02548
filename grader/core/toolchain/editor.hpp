/// \file
/// How an editor should read a solution.
#pragma once

#include <string>

#include "grader/core/course/assignment.hpp"

namespace strand {

/// The text of a `compile_commands.json` for the sources and headers in the skeleton's folder.
/// CUDA is read through the simulator's headers, so clangd needs no CUDA Toolkit.
std::string compile_commands(const Assignment& assignment);

}  // namespace strand
