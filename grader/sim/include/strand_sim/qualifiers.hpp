/// \file
/// CUDA's qualifiers. Here they mean nothing; `markers.hpp` keeps them for the rewriter.
#pragma once

/// The simulated card's `__CUDA_ARCH__`, from strand-simcc. As under nvcc, what that card lacks is
/// not declared, so a program may bring its own. `compiler/diagnostics.cpp` words the error.
#ifndef STRAND_SIM_ARCH
#define STRAND_SIM_ARCH 900
#endif

#if STRAND_SIM_ARCH >= 700
#define __grid_constant__
#else
#define __grid_constant__ _Pragma("GCC error \"'__grid_constant__'\"")
#endif

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __maxnreg__(count)
#define __forceinline__ inline
#define __inline_hint__
#define __device_builtin__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDARTAPI
#define CUDART_CB

/// For a function that touches memory or calls the simulator on its caller's behalf: once it is
/// inlined, findings and costs belong to the caller's line.
#define STRAND_SIM_INLINE inline __attribute__((always_inline))
