/// \file
/// Finds code that `#if` gives to the build that is marked and keeps from one that checks, or the
/// other way round. No list of macros could be complete, so the compilers themselves are asked.
#pragma once

#include <optional>
#include <string>

#include "grader/core/toolchain/builder.hpp"

namespace strand {

/// Words the first line that the main build and a closer look do not both compile.
std::optional<std::string> find_unchecked_branch(const Builder& builder,
                                                 const Submission& submission);

}  // namespace strand
