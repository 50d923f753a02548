/// \file
/// The simulator's CUDA runtime. As under nvcc, every file gets it without asking.
#pragma once

// What nvcc's own header makes visible, and programs therefore forget to include.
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
#include <strand_sim/atomics.hpp>
#include <strand_sim/device_functions.hpp>
#include <strand_sim/intrinsics_float.hpp>
#include <strand_sim/intrinsics_integer.hpp>
#include <strand_sim/intrinsics_simd.hpp>
#include <strand_sim/math.hpp>
#include <strand_sim/primitives.hpp>
#include <strand_sim/typed_api.hpp>
#include <strand_sim/warp.hpp>
#include <utility>
