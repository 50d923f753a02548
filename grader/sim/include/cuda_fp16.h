/// \file
/// Half precision.
#pragma once

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include <strand_sim/small_floats.hpp>

using __half = strand::sim::Small<10>;
using __half2 = strand::sim::SmallPair<10>;
using __half_raw = __half::Raw;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
using half = __half;
using half2 = __half2;

#define STRAND_SIM_ONE __half
#define STRAND_SIM_TWO __half2
#define STRAND_SIM_NAMED(before, after) before##half##after
#include <strand_sim/small_floats.inc>

STRAND_SIM_INLINE __half2 __half2half2(__half a) {
    return {a, a};
}
