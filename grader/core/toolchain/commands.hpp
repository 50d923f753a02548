/// \file
/// The command lines that build solutions, drivers and judges.
#pragma once

#include <string>
#include <string_view>

#include "grader/core/toolchain/plan.hpp"

namespace strand {

/// Plain C++ from the host's compiler: optimised if it is the main build, and not if it is for gdb.
Build host_build(Role role);

/// A closer look with the sanitizer that `flags` turn on.
Build sanitized_build(const std::string& name, const Arguments& flags);

/// Macros under which a solution cannot tell that a sanitizer is on, exempt a function from it, or
/// hand it options and suppressions.
Arguments sanitizer_guards();

/// Each of these is a compiler and its flags. The caller adds the files.
Arguments solution_compiler(const Plan& plan, const Build& build);
Arguments driver_compiler(const Plan& plan);
Arguments judge_compiler();

/// Command lines that link `objects`, and lack only `-o FILE`.
Arguments link_driver(const Build& build, const Arguments& objects);
Arguments link_judge(const Arguments& objects);

/// One of the libraries that are built with Strand.
std::string runtime_library(std::string_view name);

/// The entries of a list that CMake wrote, each with `prefix` before it.
Arguments each_of(std::string_view list, std::string_view prefix = "");

/// Everything outside its own files that the result of a command depends on, as text.
std::string toolchain_stamp(const Arguments& command, const std::vector<fs::path>& stamped = {});

}  // namespace strand
