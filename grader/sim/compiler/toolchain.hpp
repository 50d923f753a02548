/// \file
/// The calls of g++ that build a program for the simulator.
#pragma once

#include <filesystem>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/compiler/rewriter.hpp"
#include "grader/support/process.hpp"

namespace strand::sim {

/// Its functions print g++'s warnings, and throw CompileError, Unsupported or MachineError.
struct Toolchain {
    std::filesystem::path compiler;
    std::filesystem::path precompiled;  ///< The folder of precompiled headers; may be empty.
    bool relaxed_constexpr = false;
    int architecture = default_architecture;

    /// `flags` are g++'s.
    void preprocess(const std::filesystem::path& source, const std::filesystem::path& text,
                    const Arguments& flags) const;
    void compile(const std::filesystem::path& source, const std::filesystem::path& object,
                 const Arguments& flags) const;
    void link(const Arguments& inputs, const std::filesystem::path& program) const;

    /// Writes into `precompiled`, for programs with or without Thrust.
    void precompile(bool with_thrust) const;

private:
    /// `rewritten` is the text that `arguments` compile, if it is no file of the user's.
    void run_compiler(const Arguments& arguments, std::string_view rewritten = {}) const;
};

}  // namespace strand::sim
