/// @file
/// The functions that CUDA adds to the C library's: reciprocal roots, norms, functions of
/// multiples of pi, and the normal distribution. They are computed in `long double`, so they are
/// at least as accurate as a GPU's, but may differ from it in the last bits.
#pragma once

#include <cmath>

namespace strand::sim::detail {

/// The argument is reduced exactly, so that whole numbers give exact zeros.
inline long double sin_pi(long double x) {
    const long double turn = std::remainder(x, 2.0L);
    return std::sin(M_PIl * (std::fabs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn));
}

inline long double cos_pi(long double x) {
    return std::sin(M_PIl * (0.5L - std::fabs(std::remainder(x, 2.0L))));
}

/// exp(x^2) erfc(x), by its asymptotic series where the factors would overflow.
inline long double scaled_erfc(long double x) {
    if (x < 100) {
        return std::exp(x * x) * std::erfc(x);
    }
    const long double t = 1 / (2 * x * x);
    return (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t)))) * M_2_SQRTPIl / (2 * x);
}

/// Newton's method on the logarithm of erfc, which is concave, so any start converges.
inline long double inverse_erfc(long double y) {
    const long double tail = y > 1 ? 2 - y : y;
    if (!(tail > 0)) {
        return tail == 0 ? std::copysign(HUGE_VALL, 1 - y) : NAN;
    }
    long double x = std::sqrt(-std::log(tail));
    for (int step = 0; step < 8; ++step) {
        x += std::log(std::erfc(x) / tail) * scaled_erfc(x) / M_2_SQRTPIl;
    }
    return std::copysign(x, 1 - y);
}

/// Near zero, `1 - y` would lose the digits of `y`, so Newton's method runs on erf itself.
inline long double inverse_erf(long double y) {
    if (!(std::fabs(y) < 0.5L)) {
        return inverse_erfc(1 - y);
    }
    long double x = y;
    for (int step = 0; step < 6; ++step) {
        x -= (std::erf(x) - y) * std::exp(x * x) / M_2_SQRTPIl;
    }
    return x;
}

/// The modified Bessel function of order 0 or 1, by its power series.
inline long double bessel_i(int order, long double x) {
    long double term = order == 0 ? 1 : x / 2;
    long double sum = term;
    for (int k = 1; std::fabs(term) > std::fabs(sum) * 1e-20L; ++k) {
        term *= x * x / (4.0L * k * (k + order));
        sum += term;
    }
    return sum;
}

inline long double length(long double a, long double b, long double c, long double d) {
    return std::hypot(std::hypot(a, b), std::hypot(c, d));
}

long double length(int dimensions, const auto* coordinates) {
    long double result = 0;
    for (int i = 0; i < dimensions; ++i) {
        result = std::hypot(result, static_cast<long double>(coordinates[i]));
    }
    return result;
}

}  // namespace strand::sim::detail

// With C linkage and `noexcept`, since newer C libraries declare some of these themselves.
#define STRAND_SIM_SPECIAL(name, result)                      \
    extern "C" inline double name(double argument) noexcept { \
        const long double x = argument;                       \
        return result;                                        \
    }                                                         \
    extern "C" inline float name##f(float x) noexcept {       \
        return name(x);                                       \
    }                                                         \
    inline float name(float x) {                              \
        return name##f(x);                                    \
    }

// A norm and its reciprocal.
#define STRAND_SIM_NORM(name, Real, parameters, ...)         \
    inline Real name parameters {                            \
        return strand::sim::detail::length(__VA_ARGS__);     \
    }                                                        \
    inline Real r##name parameters {                         \
        return 1 / strand::sim::detail::length(__VA_ARGS__); \
    }

#define STRAND_SIM_SEVERAL_ARGUMENTS(f, Real)                                      \
    STRAND_SIM_NORM(norm3d##f, Real, (Real a, Real b, Real c), a, b, c, 0)         \
    STRAND_SIM_NORM(norm4d##f, Real, (Real a, Real b, Real c, Real d), a, b, c, d) \
    STRAND_SIM_NORM(norm##f, Real, (int dimensions, const Real* x), dimensions, x) \
    inline Real rhypot##f(Real a, Real b) {                                        \
        return 1 / strand::sim::detail::length(a, b, 0, 0);                        \
    }                                                                              \
    inline void sincospi##f(Real x, Real* sine, Real* cosine) {                    \
        *sine = sinpi(x);                                                          \
        *cosine = cospi(x);                                                        \
    }

STRAND_SIM_SPECIAL(rsqrt, 1 / std::sqrt(x))
STRAND_SIM_SPECIAL(rcbrt, 1 / std::cbrt(x))
STRAND_SIM_SPECIAL(sinpi, strand::sim::detail::sin_pi(x))
STRAND_SIM_SPECIAL(cospi, strand::sim::detail::cos_pi(x))
STRAND_SIM_SPECIAL(erfinv, strand::sim::detail::inverse_erf(x))
STRAND_SIM_SPECIAL(erfcinv, strand::sim::detail::inverse_erfc(x))
STRAND_SIM_SPECIAL(erfcx, strand::sim::detail::scaled_erfc(x))
STRAND_SIM_SPECIAL(normcdf, std::erfc(-x / M_SQRT2l) / 2)
STRAND_SIM_SPECIAL(normcdfinv, 0 - M_SQRT2l * strand::sim::detail::inverse_erfc(2 * x))
STRAND_SIM_SPECIAL(cyl_bessel_i0, strand::sim::detail::bessel_i(0, x))
STRAND_SIM_SPECIAL(cyl_bessel_i1, strand::sim::detail::bessel_i(1, x))
STRAND_SIM_SEVERAL_ARGUMENTS(, double)
STRAND_SIM_SEVERAL_ARGUMENTS(f, float)

#undef STRAND_SIM_SEVERAL_ARGUMENTS
#undef STRAND_SIM_NORM
#undef STRAND_SIM_SPECIAL

inline void sincospi(float x, float* sine, float* cosine) {
    sincospif(x, sine, cosine);
}
