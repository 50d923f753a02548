/// \file
/// The compilers' command lines. Every flag that a submission is built with is here.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grader/core/course/assignment.hpp"

namespace strand {

using Arguments = std::vector<std::string>;

/// The ways of building a submission.
enum class Flavour {
    fast,     ///< What is timed on the CPU.
    address,  ///< With AddressSanitizer and UndefinedBehaviorSanitizer.
    thread,   ///< With ThreadSanitizer.
    debug,    ///< For gdb.
    gpu,      ///< With nvcc.
    sim,      ///< For the CUDA simulator.
};

/// Each of these is a compiler and its flags. The caller adds the files.
Arguments submission_compiler(Flavour flavour, const Uses& uses);
Arguments host_code_compiler(const Uses& uses);
Arguments judge_compiler();
Arguments simulator_compiler();

/// Command lines that link `objects`, and lack only `-o FILE`.
Arguments link_driver(Flavour flavour, const Uses& uses, const Arguments& objects);
Arguments link_judge(const Arguments& objects);

/// Everything outside its own files that the result of a command depends on, as text.
std::string toolchain_stamp(const Arguments& command);

Arguments operator+(Arguments first, const Arguments& second);

}  // namespace strand
