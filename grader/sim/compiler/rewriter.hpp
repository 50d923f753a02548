/// \file
/// Turns preprocessed CUDA into C++ for g++. `strand_sim/rewritten.hpp` has the names it uses.
///
///     k<<<g, b>>>(x);                (configure(g, b), k(x));
///     __global__ void k(int x) {B}   void k(int x) { launch_kernel(..., [x]() mutable {B}); }
///     __shared__ int s[8];           a static reference into storage between red zones
///     __device__ int d;              int d;, and a call that makes it known
///
/// In device code, loops also report their iterations, and shifts behave as on a GPU. A shift that
/// the rewriter misses is left to g++'s sanitizer, which reports it if a CPU's result would differ.
#pragma once

#include <string>

#include "grader/sim/compiler/sides.hpp"

namespace strand::sim {

/// One file on its way to g++.
struct Translation {
    explicit Translation(std::string preprocessed, bool relaxed = false)
        : source(std::move(preprocessed)), relaxed_constexpr(relaxed) {}

    Source source;
    Outline outline{source};
    Sides sides{source, outline};
    Guesses guesses;
    bool relaxed_constexpr;  ///< nvcc's --expt-relaxed-constexpr.
    bool is_unchecked = false;
    bool is_profiled = false;
    bool has_quick_loops = false;  ///< Set by rewrite().
};

/// Throws CompileError and Unsupported. Call it again once guesses have been overruled.
std::string rewrite(Translation& unit);

/// For code that tests `__CUDA_ARCH__`: one program from the output of the preprocessor with and
/// without it. Each function gets the body of its side, and one for both sides gets both.
std::string merge_passes(std::string device_pass, std::string host_pass);

/// In merged code, this word stands before the host's body of a function for both sides.
inline constexpr std::string_view host_branch = "__strand_host_branch__";

// The parts of rewrite().

/// Throws CompileError with all that breaks one of nvcc's rules.
void enforce_rules(const Translation& unit);

/// The loops, shifts, addresses and local variables of a device function.
void rewrite_statements(Translation& unit, const Declaration& function);

/// The `asm` statement that begins here.
void rewrite_ptx(Source& source, Position keyword);

/// A declaration with `__device__`, `__shared__` or the like that is or may be a variable's.
void rewrite_variable(Translation& unit, const Declaration& variable, bool in_function);

/// A `static` variable in device code is a device variable without saying so.
void rewrite_static_variables(Translation& unit, const Declaration& function);

}  // namespace strand::sim
