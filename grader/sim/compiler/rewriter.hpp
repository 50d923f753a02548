/// \file
/// Turns preprocessed CUDA into C++ for g++. `strand_sim/rewritten.hpp` has the names it uses.
///
///     k<<<g, b>>>(x);                (configure(g, b), k(x));
///     __global__ void k(int x) {B}   void k(int x) { launch_kernel(..., [=]() mutable {B}); }
///     __shared__ int s[8];           a static reference into storage between red zones
///     __device__ int d;              int d;, and a call that makes it known
///
/// In device code, loops also report their iterations, and shifts behave as on a GPU.
#pragma once

#include <string>

#include "grader/sim/compiler/outline.hpp"

namespace strand::sim {

/// `relaxed_constexpr` is nvcc's --expt-relaxed-constexpr. Throws CompileError and Unsupported.
std::string rewrite(std::string preprocessed, bool relaxed_constexpr = false);

/// For code that tests `__CUDA_ARCH__`: one program from the output of the preprocessor with and
/// without it. Each function gets the body of its side, and one for both sides gets both.
std::string merge_passes(std::string device_pass, std::string host_pass);

/// In merged code, this word stands before the host's body of a function for both sides.
inline constexpr std::string_view host_branch = "__strand_host_branch__";

/// Rewrites the loops, shifts and addresses in the body of a device function.
void rewrite_statements(Source& source, Position body);

/// Makes device code that uses a host function or variable an error. g++ does the looking up: these
/// are marked deprecated, and only device code warns. The warning's text contains `host_only`.
void forbid_host_uses(Source& source, const Outline& outline, bool relaxed_constexpr);
inline constexpr std::string_view host_only = "strand-host-only: ";

}  // namespace strand::sim
