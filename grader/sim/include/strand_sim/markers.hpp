/// \file
/// Comes after the precompiled header and before the program. From here on CUDA's qualifiers
/// survive the preprocessor, for the rewriter to act on.
#pragma once

#include <strand_sim/redirects.hpp>

#ifdef STRAND_SIM_PROFILED
#include <strand_sim/profiled.hpp>
#endif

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
#define __CUDACC_VER_BUILD__ 88
#define __CUDACC_EXTENDED_LAMBDA__ 1
#ifndef STRAND_SIM_HOST_PASS
#define __CUDA_ARCH__ STRAND_SIM_ARCH
#endif

// Tells the runtime which card to be.
extern "C" [[gnu::weak]] const int strand_sim_architecture = STRAND_SIM_ARCH / 10;

#ifdef STRAND_SIM_DEBUG
// g++ describes only the variables that a file uses, and `sim.gdb` needs these.
[[gnu::used]] static unsigned strand_sim_describe() {
    return threadIdx.x + blockIdx.x + blockDim.x + gridDim.x;
}
#endif
