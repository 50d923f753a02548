/// @file
/// CUDA's vector types (`int2`, `float4`, ...) with the sizes and alignments that they have on a
/// GPU, the functions that make them, and `dim3`.
#pragma once

#define __VECTOR_TYPES_H__

#include <strand_sim/qualifiers.hpp>

#define STRAND_SIM_VECTOR4(name, T, alignment)       \
    struct alignas(alignment) name {                 \
        T x, y, z, w;                                \
    };                                               \
    constexpr name make_##name(T x, T y, T z, T w) { \
        return {x, y, z, w};                         \
    }

// Two and four elements are aligned to their size, up to the 16 bytes of the widest load.
#define STRAND_SIM_VECTORS(name, T)                   \
    struct name##1 {                                  \
        T x;                                          \
    };                                                \
    struct alignas(2 * sizeof(T)) name##2 {           \
        T x, y;                                       \
    };                                                \
    struct name##3 {                                  \
        T x, y, z;                                    \
    };                                                \
    constexpr name##1 make_##name##1(T x) {           \
        return {x};                                   \
    }                                                 \
    constexpr name##2 make_##name##2(T x, T y) {      \
        return {x, y};                                \
    }                                                 \
    constexpr name##3 make_##name##3(T x, T y, T z) { \
        return {x, y, z};                             \
    }                                                 \
    STRAND_SIM_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

#define STRAND_SIM_WIDE_VECTORS(name, T)   \
    STRAND_SIM_VECTORS(name, T)            \
    STRAND_SIM_VECTOR4(name##4_16a, T, 16) \
    STRAND_SIM_VECTOR4(name##4_32a, T, 32)

STRAND_SIM_VECTORS(char, signed char)
STRAND_SIM_VECTORS(uchar, unsigned char)
STRAND_SIM_VECTORS(short, short)
STRAND_SIM_VECTORS(ushort, unsigned short)
STRAND_SIM_VECTORS(int, int)
STRAND_SIM_VECTORS(uint, unsigned)
STRAND_SIM_VECTORS(float, float)
STRAND_SIM_WIDE_VECTORS(long, long)
STRAND_SIM_WIDE_VECTORS(ulong, unsigned long)
STRAND_SIM_WIDE_VECTORS(longlong, long long)
STRAND_SIM_WIDE_VECTORS(ulonglong, unsigned long long)
STRAND_SIM_WIDE_VECTORS(double, double)

#undef STRAND_SIM_WIDE_VECTORS
#undef STRAND_SIM_VECTORS
#undef STRAND_SIM_VECTOR4

/// The extent of a grid or a block. A dimension that is not given is 1.
struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth) {}
    constexpr dim3(uint3 extent) : x(extent.x), y(extent.y), z(extent.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
