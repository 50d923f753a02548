/// \file
/// What `compiler/ptx.cpp` turns inline PTX into, where CUDA has no intrinsic for an instruction.
#pragma once

#include <strand_sim/warp.hpp>

namespace strand::sim::ptx {

/// An operand as an instruction of type `To` sees it. A register has bits, and no type of its own.
template <class To, class From>
STRAND_SIM_INLINE To as(From value) {
    if constexpr (std::is_floating_point_v<From> == std::is_floating_point_v<To> &&
                  !std::is_pointer_v<From> && !std::is_pointer_v<To>) {
        return static_cast<To>(value);
    } else {
        return from_bits<To>(to_bits(value));
    }
}

template <class Register>
STRAND_SIM_INLINE void put(Register& result, auto value) {
    result = as<std::remove_cv_t<Register>>(value);
}

template <class T>
STRAND_SIM_INLINE T* at(std::uintptr_t address) {
    return reinterpret_cast<T*>(address);
}

STRAND_SIM_INLINE unsigned lane() {
    return detail::lane_in_warp();
}

/// A mask of `count` bits.
inline unsigned low_bits(unsigned count) {
    return count < 32 ? (1U << count) - 1 : ~0U;
}

template <class T>
T bfe(T bits, unsigned first, unsigned count) {
    first &= 0xff;
    count &= 0xff;
    const auto field =
        static_cast<unsigned>(static_cast<long long>(bits) >> (first < 32 ? first : 32));
    const bool is_negative =
        std::is_signed_v<T> && count > 0 && (field >> (count < 32 ? count - 1 : 31) & 1) != 0;
    return is_negative ? field | ~low_bits(count) : field & low_bits(count);
}

inline unsigned bfi(unsigned field, unsigned bits, unsigned first, unsigned count) {
    first &= 0xff;
    const unsigned mask = first < 32 ? low_bits(count & 0xff) << first : 0;
    return (bits & ~mask) | (field << first % 32 & mask);
}

/// Unlike `__byte_perm`, it can spread a byte's sign.
inline unsigned prmt(unsigned low, unsigned high, unsigned selectors) {
    unsigned result = 0;
    for (unsigned i = 0; i < 4; ++i, selectors >>= 4) {
        const unsigned byte = ((selectors & 4) != 0 ? high : low) >> 8 * (selectors & 3) & 0xff;
        result |= ((selectors & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

inline unsigned lop3(unsigned a, unsigned b, unsigned c, unsigned table) {
    unsigned result = 0;
    for (unsigned row = 0; row < 8; ++row) {
        if ((table >> row & 1) != 0) {
            result |=
                ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
        }
    }
    return result;
}

}  // namespace strand::sim::ptx
