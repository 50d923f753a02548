/// \file
/// How an editor should read a solution.
#pragma once

#include <string>

#include "grader/core/toolchain/plan.hpp"

namespace strand {

/// The text of a `compile_commands.json` for the sources and headers in the skeleton's folder.
std::string compile_commands(const Assignment& assignment, const Plan& plan);

}  // namespace strand
