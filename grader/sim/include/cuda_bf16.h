/// \file
/// Floats with the range of `float` and 8 bits of precision.
#pragma once

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include <cuda_fp16.h>

using __nv_bfloat16 = strand::sim::Small<7>;
using __nv_bfloat162 = strand::sim::SmallPair<7>;
using __nv_bfloat16_raw = __nv_bfloat16::Raw;
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#define STRAND_SIM_ONE __nv_bfloat16
#define STRAND_SIM_TWO __nv_bfloat162
#define STRAND_SIM_NAMED(before, after) before##bfloat16##after
#include <strand_sim/small_floats.inc>

STRAND_SIM_INLINE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) {
    return {a, a};
}
