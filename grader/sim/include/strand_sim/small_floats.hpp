/// \file
/// Floats of 16 bits: what `cuda_fp16.h` and `cuda_bf16.h` share. Each operation is done on doubles
/// and rounded once.
#pragma once

#include <cuda_runtime.h>

#include <limits>
#include <strand_sim/warp.hpp>
#include <type_traits>

namespace strand::sim {

enum class Toward { nearest, zero, down, up };

inline double to_whole(double value, Toward toward) {
    return toward == Toward::nearest ? __builtin_rint(value)
           : toward == Toward::zero  ? __builtin_trunc(value)
           : toward == Toward::down  ? __builtin_floor(value)
                                     : __builtin_ceil(value);
}

/// A GPU converts to the nearest integer that fits.
template <class Integer>
Integer saturated(double whole) {
    using Limits = std::numeric_limits<Integer>;
    if (whole != whole) {
        return sizeof(Integer) == 8 ? static_cast<Integer>(1ULL << 63) : 0;
    }
    return whole <= Limits::min()   ? Limits::min()
           : whole >= Limits::max() ? Limits::max()
                                    : static_cast<Integer>(whole);
}

/// `a + b`, with its last bit set if it is not exact, so that rounding it again does no harm.
inline double sticky_sum(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    const double error = (a - (sum - from_b)) + (b - from_b);
    const bool is_odd = (__builtin_bit_cast(std::uint64_t, sum) & 1) != 0;
    return error == 0 || error != error || is_odd ? sum
                                                  : __builtin_nextafter(sum, error * HUGE_VAL);
}

template <int FractionBits>
struct SmallRaw {
    unsigned short x;
};

template <int FractionBits>
class Small {
    static constexpr int bias = (1 << (14 - FractionBits)) - 1;
    static constexpr unsigned infinity = 0x7fff >> FractionBits << FractionBits;

public:
    using Raw = SmallRaw<FractionBits>;

    Small() = default;
    constexpr Small(Raw raw) : bits_(raw.x) {}
    template <class Number>
        requires std::is_arithmetic_v<Number>
    STRAND_SIM_INLINE Small(Number value) : bits_(encode(value, Toward::nearest)) {}

    STRAND_SIM_INLINE constexpr operator Raw() const { return {bits_}; }
    STRAND_SIM_INLINE operator float() const { return decode(bits_); }
    template <class Integer>
        requires std::is_integral_v<Integer>
    STRAND_SIM_INLINE explicit operator Integer() const {
        const double value = decode(bits_);
        return std::is_same_v<Integer, bool> ? value != 0
                                             : saturated<Integer>(__builtin_trunc(value));
    }

    static Small rounded(double value, Toward toward) { return Raw{encode(value, toward)}; }

private:
    static unsigned short encode(double value, Toward toward) {
        if (value != value) {
            return 0x7fff;
        }
        const unsigned sign = __builtin_signbit(value) != 0 ? 0x8000 : 0;
        if (value == 0 || __builtin_isinf(value) != 0) {
            return sign | (value == 0 ? 0 : infinity);
        }
        const int exponent = __builtin_ilogb(value) > 1 - bias ? __builtin_ilogb(value) : 1 - bias;
        const double steps =
            __builtin_fabs(to_whole(__builtin_ldexp(value, FractionBits - exponent), toward));
        // The leading bit of the steps carries into the exponent.
        const unsigned bits =
            ((exponent + bias - 1) << FractionBits) + static_cast<unsigned>(steps);
        const bool grows =
            toward == Toward::nearest || toward == (sign != 0 ? Toward::down : Toward::up);
        return sign | (bits < infinity ? bits : grows ? infinity : infinity - 1);
    }

    static float decode(unsigned bits) {
        const unsigned size = bits & 0x7fff;
        const int exponent = size >> FractionBits > 1 ? size >> FractionBits : 1;
        const float value = size > infinity ? NAN
                            : size == infinity
                                ? INFINITY
                                : __builtin_ldexpf(size - ((exponent - 1) << FractionBits),
                                                   exponent - bias - FractionBits);
        return bits == size ? value : -value;
    }

    unsigned short bits_;
};

template <int FractionBits>
struct alignas(4) SmallPair {
    using Item = Small<FractionBits>;

    SmallPair() = default;
    constexpr SmallPair(Item low, Item high) : x(low), y(high) {}

    Item x;
    Item y;
};

inline double clamped(double value, double highest) {
    return value > 0 ? (value < highest ? value : highest) : 0;
}

inline double lesser(double a, double b) {
    return a != a || b < a || (a == b && __builtin_signbit(b) != 0) ? b : a;
}

}  // namespace strand::sim
