/// @file
/// CUDA's integer intrinsics: counting and moving bits, wide products, and dot products of bytes.
#pragma once

#include "../vector_types.h"
#include "qualifiers.hpp"

// Counting bits. Unlike the compiler's built-ins, these are defined for zero.

inline int __popc(unsigned x) {
    return __builtin_popcount(x);
}
inline int __popcll(unsigned long long x) {
    return __builtin_popcountll(x);
}
inline int __clz(int x) {
    return x == 0 ? 32 : __builtin_clz(x);
}
inline int __clzll(long long x) {
    return x == 0 ? 64 : __builtin_clzll(x);
}
inline int __ffs(int x) {
    return __builtin_ffs(x);
}
inline int __ffsll(long long x) {
    return __builtin_ffsll(x);
}

/// The position of the `offset`-th set bit of `mask`, counted from bit `base` upwards (downwards
/// if `offset` is negative), or all ones if there is none.
inline unsigned __fns(unsigned mask, unsigned base, int offset) {
    if (offset == 0) {
        return base < 32 && (mask >> base & 1) != 0 ? base : ~0U;
    }
    const int step = offset > 0 ? 1 : -1;
    for (unsigned position = base; position < 32; position += step) {
        offset -= (mask >> position & 1) != 0 ? step : 0;
        if (offset == 0) {
            return position;
        }
    }
    return ~0U;
}

// Moving bits and bytes.

inline unsigned short __nv_bswap16(unsigned short x) {
    return __builtin_bswap16(x);
}
inline unsigned __nv_bswap32(unsigned x) {
    return __builtin_bswap32(x);
}
inline unsigned long long __nv_bswap64(unsigned long long x) {
    return __builtin_bswap64(x);
}

inline unsigned long long __brevll(unsigned long long x) {
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(x);
}
inline unsigned __brev(unsigned x) {
    return __brevll(x) >> 32;
}

namespace strand::sim::detail {

constexpr unsigned long long join_words(unsigned low, unsigned high) {
    return static_cast<unsigned long long>(high) << 32 | low;
}

constexpr long long low_24_signed(int x) {
    return static_cast<int>(static_cast<unsigned>(x) << 8) >> 8;
}

}  // namespace strand::sim::detail

inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
    const unsigned long long bytes = strand::sim::detail::join_words(x, y);
    unsigned result = 0;
#pragma GCC unroll 4
    for (int byte = 0; byte < 4; ++byte) {
        result |= (bytes >> 8 * (selector >> 4 * byte & 7) & 0xff) << 8 * byte;
    }
    return result;
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return strand::sim::detail::join_words(low, high) << (shift < 32 ? shift : 32) >> 32;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return strand::sim::detail::join_words(low, high) >> (shift < 32 ? shift : 32);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_lc(low, high, shift & 31);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_rc(low, high, shift & 31);
}

// Products, averages and differences, computed wide so that nothing overflows on the way.

inline int __mul24(int x, int y) {
    return strand::sim::detail::low_24_signed(x) * strand::sim::detail::low_24_signed(y);
}
inline unsigned __umul24(unsigned x, unsigned y) {
    return (x & 0xffffff) * (y & 0xffffff);
}
inline int __mulhi(int x, int y) {
    return static_cast<long long>(x) * y >> 32;
}
inline unsigned __umulhi(unsigned x, unsigned y) {
    return static_cast<unsigned long long>(x) * y >> 32;
}
inline long long __mul64hi(long long x, long long y) {
    return static_cast<__int128_t>(x) * y >> 64;
}
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return static_cast<__uint128_t>(x) * y >> 64;
}

inline int __hadd(int x, int y) {
    return (0LL + x + y) >> 1;
}
inline int __rhadd(int x, int y) {
    return (1LL + x + y) >> 1;
}
inline unsigned __uhadd(unsigned x, unsigned y) {
    return (0ULL + x + y) >> 1;
}
inline unsigned __urhadd(unsigned x, unsigned y) {
    return (1ULL + x + y) >> 1;
}
inline unsigned __sad(int x, int y, unsigned sum) {
    return sum + (x > y ? 0LL + x - y : 0LL + y - x);
}
inline unsigned __usad(unsigned x, unsigned y, unsigned sum) {
    return sum + (x > y ? x - y : y - x);
}

// Dot products of four bytes with four bytes, and of two half-words with two bytes.

#define STRAND_SIM_DOT_PRODUCTS(Word, Bytes, Halves)                                        \
    inline Word __dp4a(Bytes a, Bytes b, Word sum) {                                        \
        return 0LL + sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                   \
    }                                                                                       \
    inline Word __dp2a_lo(Halves a, Bytes b, Word sum) {                                    \
        return 0LL + sum + a.x * b.x + a.y * b.y;                                           \
    }                                                                                       \
    inline Word __dp2a_hi(Halves a, Bytes b, Word sum) {                                    \
        return 0LL + sum + a.x * b.z + a.y * b.w;                                           \
    }                                                                                       \
    inline Word __dp4a(Word a, Word b, Word sum) {                                          \
        return __dp4a(__builtin_bit_cast(Bytes, a), __builtin_bit_cast(Bytes, b), sum);     \
    }                                                                                       \
    inline Word __dp2a_lo(Word a, Word b, Word sum) {                                       \
        return __dp2a_lo(__builtin_bit_cast(Halves, a), __builtin_bit_cast(Bytes, b), sum); \
    }                                                                                       \
    inline Word __dp2a_hi(Word a, Word b, Word sum) {                                       \
        return __dp2a_hi(__builtin_bit_cast(Halves, a), __builtin_bit_cast(Bytes, b), sum); \
    }

#if STRAND_SIM_ARCH >= 610
STRAND_SIM_DOT_PRODUCTS(int, char4, short2)
STRAND_SIM_DOT_PRODUCTS(unsigned, uchar4, ushort2)
#endif

#undef STRAND_SIM_DOT_PRODUCTS
