/// @file
/// CUDA's mathematical library: the C library's, `min` and `max`, and the functions CUDA adds.
#pragma once

// Unlike <cmath> and <cstdlib>, these also declare the `float` overloads outside `std`.
#include <math.h>
#include <stdlib.h>

#include "math_special.hpp"

namespace strand::sim::detail {

/// The order of `min` and `max` on a GPU, in which -0 comes before +0.
inline bool is_lesser(double a, double b) {
    return a < b || (a == b && std::signbit(a) && !std::signbit(b));
}

}  // namespace strand::sim::detail

#define STRAND_SIM_MIN_MAX(prefix, Result, A, B)                                             \
    inline Result prefix##min(A a, B b) {                                                    \
        return static_cast<Result>(static_cast<Result>(b) < static_cast<Result>(a) ? b : a); \
    }                                                                                        \
    inline Result prefix##max(A a, B b) {                                                    \
        return static_cast<Result>(static_cast<Result>(a) < static_cast<Result>(b) ? b : a); \
    }

// The same overloads as nvcc has, and no template, so that the same calls are ambiguous.
#define STRAND_SIM_INTEGER_MIN_MAX(Signed)                                  \
    STRAND_SIM_MIN_MAX(, Signed, Signed, Signed)                            \
    STRAND_SIM_MIN_MAX(, unsigned Signed, unsigned Signed, unsigned Signed) \
    STRAND_SIM_MIN_MAX(, unsigned Signed, Signed, unsigned Signed)          \
    STRAND_SIM_MIN_MAX(, unsigned Signed, unsigned Signed, Signed)

#define STRAND_SIM_REAL_MIN_MAX(Result, A, B)                                 \
    inline Result min(A a, B b) {                                             \
        return strand::sim::detail::is_lesser(b, a) || std::isnan(a) ? b : a; \
    }                                                                         \
    inline Result max(A a, B b) {                                             \
        return strand::sim::detail::is_lesser(a, b) || std::isnan(a) ? b : a; \
    }

STRAND_SIM_INTEGER_MIN_MAX(int)
STRAND_SIM_INTEGER_MIN_MAX(long)
STRAND_SIM_INTEGER_MIN_MAX(long long)
STRAND_SIM_MIN_MAX(u, unsigned, unsigned, unsigned)
STRAND_SIM_MIN_MAX(ll, long long, long long, long long)
STRAND_SIM_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
STRAND_SIM_REAL_MIN_MAX(float, float, float)
STRAND_SIM_REAL_MIN_MAX(double, double, double)
STRAND_SIM_REAL_MIN_MAX(double, float, double)
STRAND_SIM_REAL_MIN_MAX(double, double, float)

#undef STRAND_SIM_REAL_MIN_MAX
#undef STRAND_SIM_INTEGER_MIN_MAX
#undef STRAND_SIM_MIN_MAX

inline float fdividef(float x, float y) {
    return x / y;
}
inline double fdivide(double x, double y) {
    return x / y;
}
inline void sincos(float x, float* sine, float* cosine) {
    sincosf(x, sine, cosine);
}
