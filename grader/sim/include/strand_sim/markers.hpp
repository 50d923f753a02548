/// \file
/// Comes after the precompiled header and before the program. From here on CUDA's qualifiers
/// survive the preprocessor, for the rewriter to act on.
#pragma once

#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __launch_bounds__
#define __host__ __host__
#define __device__ __device__
#define __global__ __global__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#define __launch_bounds__ __launch_bounds__

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#ifndef STRAND_SIM_HOST_PASS
#define __CUDA_ARCH__ STRAND_SIM_ARCH
#endif

// Tells the runtime which card to be.
extern "C" [[gnu::weak]] const int strand_sim_architecture = STRAND_SIM_ARCH / 10;

// The rewriter marks host functions as deprecated, and turns the warning on for device code.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// These library functions act differently in device code, or touch memory that must be checked.
// Renaming them in the assembler also catches the calls that g++ makes up itself.
#define STRAND_SIM_REDIRECT(symbol, stand_in) asm(".set " #symbol ", strand_sim_" #stand_in);
STRAND_SIM_REDIRECT(memcpy, memmove)
STRAND_SIM_REDIRECT(memmove, memmove)
STRAND_SIM_REDIRECT(memset, memset)
STRAND_SIM_REDIRECT(printf, printf)
STRAND_SIM_REDIRECT(malloc, malloc)
STRAND_SIM_REDIRECT(free, free)
STRAND_SIM_REDIRECT(_Znwm, new)
STRAND_SIM_REDIRECT(_Znam, new)
STRAND_SIM_REDIRECT(_ZdlPv, delete)
STRAND_SIM_REDIRECT(_ZdlPvm, delete)  // The size that it passes as well is not needed.
STRAND_SIM_REDIRECT(_ZdaPv, delete)
STRAND_SIM_REDIRECT(_ZdaPvm, delete)
STRAND_SIM_REDIRECT(__assert_fail, assert_fail)
STRAND_SIM_REDIRECT(__stack_chk_fail, stack_chk_fail)
#undef STRAND_SIM_REDIRECT
