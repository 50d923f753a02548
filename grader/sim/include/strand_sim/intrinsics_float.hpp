/// @file
/// CUDA's floating-point intrinsics: reinterpreting casts, and conversions and arithmetic in each
/// of the four rounding modes, all bit for bit as on a GPU. The fast approximations (`__expf`,
/// `__sinf`, ...) are the exact functions here.
#pragma once

#include <cfenv>
#include <cmath>

#define STRAND_SIM_SAME_BITS(name, From, To) \
    inline To name(From x) {                 \
        return __builtin_bit_cast(To, x);    \
    }
STRAND_SIM_SAME_BITS(__float_as_int, float, int)
STRAND_SIM_SAME_BITS(__float_as_uint, float, unsigned)
STRAND_SIM_SAME_BITS(__int_as_float, int, float)
STRAND_SIM_SAME_BITS(__uint_as_float, unsigned, float)
STRAND_SIM_SAME_BITS(__double_as_longlong, double, long long)
STRAND_SIM_SAME_BITS(__longlong_as_double, long long, double)
#undef STRAND_SIM_SAME_BITS

inline int __double2hiint(double x) {
    return __double_as_longlong(x) >> 32;
}
inline int __double2loint(double x) {
    return __double_as_longlong(x);
}
inline double __hiloint2double(int high, int low) {
    return __longlong_as_double(static_cast<unsigned long long>(high) << 32 |
                                static_cast<unsigned>(low));
}
inline double __int2double_rn(int x) {
    return x;
}
inline double __uint2double_rn(unsigned x) {
    return x;
}

namespace strand::sim::detail {

/// Sets the processor's rounding mode for the length of a scope.
class RoundingMode {
public:
    explicit RoundingMode(int mode) { set(mode); }
    RoundingMode(const RoundingMode&) = delete;
    RoundingMode& operator=(const RoundingMode&) = delete;
    ~RoundingMode() { set(FE_TONEAREST); }

private:
    static void set(int mode) {
#ifdef __x86_64__
        // fesetround() also sets the x87's mode, and takes several times as long.
        constexpr unsigned all_exceptions_masked = 0x1f80;
        __builtin_ia32_ldmxcsr(all_exceptions_masked | mode << 3);
#else
        std::fesetround(mode);
#endif
    }
};

/// Hides a value from the optimiser, which would fold or move arithmetic as if it always rounded
/// to nearest, and might fuse a product with a later sum.
template <class T>
T opaque(T value) {
    const volatile T hidden = value;
    return hidden;
}

/// Converts a whole number as a GPU does: it saturates, and a NaN gives 0 where neither type has
/// 64 bits, or else the top bit alone.
template <class Integer, class Real>
Integer saturate(Real whole) {
    constexpr auto top_bit = static_cast<Integer>(1ULL << (8 * sizeof(Integer) - 1));
    constexpr Integer lowest = top_bit < 0 ? top_bit : 0;
    constexpr Integer highest = ~lowest;
    if (std::isnan(whole)) {
        return sizeof(Integer) == 8 || sizeof(Real) == 8 ? top_bit : 0;
    }
    if (whole >= static_cast<Real>(highest)) {
        return highest;
    }
    return whole <= static_cast<Real>(lowest) ? lowest : static_cast<Integer>(whole);
}

}  // namespace strand::sim::detail

#define STRAND_SIM_TO_INTEGER(name, Integer, Real)                        \
    inline Integer name##_rn(Real x) {                                    \
        return strand::sim::detail::saturate<Integer>(std::nearbyint(x)); \
    }                                                                     \
    inline Integer name##_rz(Real x) {                                    \
        return strand::sim::detail::saturate<Integer>(std::trunc(x));     \
    }                                                                     \
    inline Integer name##_ru(Real x) {                                    \
        return strand::sim::detail::saturate<Integer>(std::ceil(x));      \
    }                                                                     \
    inline Integer name##_rd(Real x) {                                    \
        return strand::sim::detail::saturate<Integer>(std::floor(x));     \
    }

#define STRAND_SIM_DIRECTED(name, mode, Real, parameters, result) \
    inline Real name parameters {                                 \
        using strand::sim::detail::opaque;                        \
        const strand::sim::detail::RoundingMode rounding(mode);   \
        return opaque<Real>(result);                              \
    }

#define STRAND_SIM_ROUNDED(name, Real, parameters, result)                  \
    inline Real name##_rn parameters {                                      \
        using strand::sim::detail::opaque;                                  \
        return opaque<Real>(result);                                        \
    }                                                                       \
    STRAND_SIM_DIRECTED(name##_rz, FE_TOWARDZERO, Real, parameters, result) \
    STRAND_SIM_DIRECTED(name##_ru, FE_UPWARD, Real, parameters, result)     \
    STRAND_SIM_DIRECTED(name##_rd, FE_DOWNWARD, Real, parameters, result)

#define STRAND_SIM_REAL_INTRINSICS(letter, Real)                                       \
    STRAND_SIM_TO_INTEGER(__##Real##2int, int, Real)                                   \
    STRAND_SIM_TO_INTEGER(__##Real##2uint, unsigned, Real)                             \
    STRAND_SIM_TO_INTEGER(__##Real##2ll, long long, Real)                              \
    STRAND_SIM_TO_INTEGER(__##Real##2ull, unsigned long long, Real)                    \
    STRAND_SIM_ROUNDED(__ll2##Real, Real, (long long x), opaque(x))                    \
    STRAND_SIM_ROUNDED(__ull2##Real, Real, (unsigned long long x), opaque(x))          \
    STRAND_SIM_ROUNDED(__##letter##add, Real, (Real x, Real y), opaque(x) + opaque(y)) \
    STRAND_SIM_ROUNDED(__##letter##sub, Real, (Real x, Real y), opaque(x) - opaque(y)) \
    STRAND_SIM_ROUNDED(__##letter##mul, Real, (Real x, Real y), opaque(x) * opaque(y)) \
    STRAND_SIM_ROUNDED(__##letter##div, Real, (Real x, Real y), opaque(x) / opaque(y)) \
    STRAND_SIM_ROUNDED(__##letter##rcp, Real, (Real x), 1 / opaque(x))                 \
    STRAND_SIM_ROUNDED(__##letter##sqrt, Real, (Real x), std::sqrt(opaque(x)))

STRAND_SIM_REAL_INTRINSICS(f, float)
STRAND_SIM_REAL_INTRINSICS(d, double)
STRAND_SIM_ROUNDED(__int2float, float, (int x), opaque(x))
STRAND_SIM_ROUNDED(__uint2float, float, (unsigned x), opaque(x))
STRAND_SIM_ROUNDED(__double2float, float, (double x), opaque(x))
STRAND_SIM_ROUNDED(__fma, double, (double x, double y, double z), std::fma(opaque(x), y, z))
STRAND_SIM_ROUNDED(__fmaf, float, (float x, float y, float z), std::fma(opaque(x), y, z))
STRAND_SIM_ROUNDED(__fmaf_ieee, float, (float x, float y, float z), std::fma(opaque(x), y, z))

#undef STRAND_SIM_REAL_INTRINSICS
#undef STRAND_SIM_ROUNDED
#undef STRAND_SIM_DIRECTED
#undef STRAND_SIM_TO_INTEGER

inline float __frsqrt_rn(float x) {
    return 1 / std::sqrt(static_cast<long double>(x));
}
inline float __saturatef(float x) {
    return x > 0 ? std::fmin(x, 1.0F) : 0.0F;
}
inline float __fdividef(float x, float y) {
    return x / y;
}

// The C library declares these names, for its own use, without exporting them.
extern "C" {
#define STRAND_SIM_FAST(exact)                 \
    inline float __##exact(float x) noexcept { \
        return exact(x);                       \
    }
STRAND_SIM_FAST(cosf)
STRAND_SIM_FAST(sinf)
STRAND_SIM_FAST(tanf)
STRAND_SIM_FAST(tanhf)
STRAND_SIM_FAST(expf)
STRAND_SIM_FAST(exp10f)
STRAND_SIM_FAST(logf)
STRAND_SIM_FAST(log2f)
STRAND_SIM_FAST(log10f)
#undef STRAND_SIM_FAST

/// A GPU computes this as 2^(y log x), so a negative base gives NaN even for a whole exponent.
inline float __powf(float x, float y) noexcept {
    return x < 0 ? NAN : std::pow(x, y);
}

inline void __sincosf(float x, float* sine, float* cosine) noexcept {
    *sine = std::sin(x);
    *cosine = std::cos(x);
}
}
