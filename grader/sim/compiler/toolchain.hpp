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
    bool debug = false;  ///< For gdb: no optimisation, and every variable described.
    bool unchecked =
        false;  ///< For speed alone: no access is reported, and blocks run side by side.

    /// `flags` are g++'s.
    void preprocess(const std::filesystem::path& source, const std::filesystem::path& text,
                    const Arguments& flags) const;
    void compile(const std::filesystem::path& source, const std::filesystem::path& object,
                 const Arguments& flags) const;
    /// For a `.cpp` file, which nvcc leaves to the host's compiler.
    void compile_for_host(const std::filesystem::path& source, const std::filesystem::path& object,
                          const Arguments& flags) const;
    void link(const Arguments& inputs, const std::filesystem::path& program) const;

    /// Writes into `precompiled`, for programs with or without Thrust.
    void precompile(bool with_thrust) const;

private:
    [[nodiscard]] Arguments fixed_flags() const;
    [[nodiscard]] Completed start_compiler(const Arguments& arguments) const;
    void run_compiler(const Arguments& arguments) const;
    /// Rewrites and compiles until g++ overrules no more guesses. `file` takes the rewritten text.
    void compile_rewritten(Translation& unit, const std::filesystem::path& file,
                           const Arguments& arguments) const;
};

}  // namespace strand::sim
