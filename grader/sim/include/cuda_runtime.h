/// \file
/// The simulator's CUDA runtime. As under nvcc, every file gets it without asking.
#pragma once

// NVIDIA's guard, by which programs tell that this header is there.
#define __CUDA_RUNTIME_H__

// What nvcc's own header makes visible, and programs therefore forget to include.
#include <assert.h>
#include <ctype.h>
#include <cuda_runtime_api.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vector_types.h>

#include <new>
#include <strand_sim/typed_api.hpp>
#include <utility>

// A file for the host's compiler may define `min` and the like itself.
#ifndef STRAND_SIM_HOST_FILE
#include <strand_sim/atomics.hpp>
#include <strand_sim/device_functions.hpp>
#include <strand_sim/intrinsics_float.hpp>
#include <strand_sim/intrinsics_integer.hpp>
#include <strand_sim/intrinsics_simd.hpp>
#include <strand_sim/math.hpp>
#include <strand_sim/ptx.hpp>
#include <strand_sim/warp.hpp>
#endif
