/// @file
/// SIMD within a 32-bit word (`__vadd4`, `__vcmpeq2`, ...) and the DPX instructions for dynamic
/// programming (`__viaddmax_s16x2`, ...).
///
/// Macros write plain functions here: every program includes this file, and a hundred template
/// instantiations would slow every compilation.
#pragma once

#include "math.hpp"

namespace strand::sim::detail {

inline int saturate_signed(int x, int bits) {
    return max(-(1 << (bits - 1)), min(x, (1 << (bits - 1)) - 1));
}
inline int saturate_unsigned(int x, int bits) {
    return max(0, min(x, (1 << bits) - 1));
}

constexpr int unsigned_lane(unsigned word, int shift, int bits) {
    return word >> shift & ((1U << bits) - 1);
}
constexpr int signed_lane(unsigned word, int shift, int bits) {
    return static_cast<int>(word << (32 - bits - shift)) >> (32 - bits);
}

constexpr unsigned sum_lanes(unsigned word, int bits) {
    unsigned sum = 0;
    for (int shift = 0; shift < 32; shift += bits) {
        sum += unsigned_lane(word, shift, bits);
    }
    return sum;
}

}  // namespace strand::sim::detail

// `result` is an expression in the lanes `x` and `y` and their width `bits`.
#define STRAND_SIM_LANEWISE(name, width, lane, result)                             \
    inline unsigned name(unsigned a, unsigned b) {                                 \
        using namespace strand::sim::detail;                                       \
        constexpr int bits = width;                                                \
        unsigned word = 0;                                                         \
        _Pragma("GCC unroll 4") for (int shift = 0; shift < 32; shift += bits) {   \
            const int x = lane(a, shift, bits);                                    \
            const int y = lane(b, shift, bits);                                    \
            word |= (static_cast<unsigned>(result) & ((1U << bits) - 1)) << shift; \
        }                                                                          \
        return word;                                                               \
    }

#define STRAND_SIM_SIMD(name, lane, result)             \
    STRAND_SIM_LANEWISE(__v##name##2, 16, lane, result) \
    STRAND_SIM_LANEWISE(__v##name##4, 8, lane, result)

#define STRAND_SIM_SIMD_BOTH_SIGNS(name, result)  \
    STRAND_SIM_SIMD(name##s, signed_lane, result) \
    STRAND_SIM_SIMD(name##u, unsigned_lane, result)

#define STRAND_SIM_SIMD_ORDER(name, holds)                  \
    STRAND_SIM_SIMD_BOTH_SIGNS(cmp##name, (holds) ? -1 : 0) \
    STRAND_SIM_SIMD_BOTH_SIGNS(set##name, (holds) ? 1 : 0)

STRAND_SIM_SIMD(add, unsigned_lane, x + y)
STRAND_SIM_SIMD(sub, unsigned_lane, x - y)
STRAND_SIM_SIMD(addss, signed_lane, saturate_signed(x + y, bits))
STRAND_SIM_SIMD(subss, signed_lane, saturate_signed(x - y, bits))
STRAND_SIM_SIMD(addus, unsigned_lane, saturate_unsigned(x + y, bits))
STRAND_SIM_SIMD(subus, unsigned_lane, saturate_unsigned(x - y, bits))
STRAND_SIM_SIMD(haddu, unsigned_lane, (x + y) >> 1)
STRAND_SIM_SIMD_BOTH_SIGNS(avg, (x + y + (x + y >= 0 ? 1 : 0)) >> 1)
STRAND_SIM_SIMD_BOTH_SIGNS(absdiff, abs(x - y))
STRAND_SIM_SIMD_BOTH_SIGNS(max, max(x, y))
STRAND_SIM_SIMD_BOTH_SIGNS(min, min(x, y))
STRAND_SIM_SIMD(cmpeq, unsigned_lane, x == y ? -1 : 0)
STRAND_SIM_SIMD(cmpne, unsigned_lane, x != y ? -1 : 0)
STRAND_SIM_SIMD(seteq, unsigned_lane, x == y ? 1 : 0)
STRAND_SIM_SIMD(setne, unsigned_lane, x != y ? 1 : 0)
STRAND_SIM_SIMD_ORDER(ge, x >= y)
STRAND_SIM_SIMD_ORDER(gt, x > y)
STRAND_SIM_SIMD_ORDER(le, x <= y)
STRAND_SIM_SIMD_ORDER(lt, x < y)

#define STRAND_SIM_SIMD_DERIVED(lanes)                                               \
    inline unsigned __vneg##lanes(unsigned a) {                                      \
        return __vsub##lanes(0, a);                                                  \
    }                                                                                \
    inline unsigned __vnegss##lanes(unsigned a) {                                    \
        return __vsubss##lanes(0, a);                                                \
    }                                                                                \
    inline unsigned __vabs##lanes(unsigned a) {                                      \
        return __vabsdiffs##lanes(a, 0);                                             \
    }                                                                                \
    inline unsigned __vabsss##lanes(unsigned a) {                                    \
        return __vmaxs##lanes(a, __vnegss##lanes(a));                                \
    }                                                                                \
    inline unsigned __vsads##lanes(unsigned a, unsigned b) {                         \
        return strand::sim::detail::sum_lanes(__vabsdiffs##lanes(a, b), 32 / lanes); \
    }                                                                                \
    inline unsigned __vsadu##lanes(unsigned a, unsigned b) {                         \
        return strand::sim::detail::sum_lanes(__vabsdiffu##lanes(a, b), 32 / lanes); \
    }

STRAND_SIM_SIMD_DERIVED(2)
STRAND_SIM_SIMD_DERIVED(4)

// `pick` is max or min, `order` is ge or le, and `compare` is the same as an operator.
#define STRAND_SIM_DPX_WORD(pick, compare, type, Word)                  \
    inline Word __vib##pick##_##type(Word a, Word b, bool* first_won) { \
        *first_won = a compare b;                                       \
        return pick(a, b);                                              \
    }                                                                   \
    inline Word __vi##pick##3_##type(Word a, Word b, Word c) {          \
        return pick(pick(a, b), c);                                     \
    }                                                                   \
    inline Word __viadd##pick##_##type(Word a, Word b, Word c) {        \
        return pick(static_cast<Word>(0U + a + b), c);                  \
    }

#define STRAND_SIM_DPX_PAIR(pick, order, sign)                                               \
    inline unsigned __vib##pick##_##sign##16x2(unsigned a, unsigned b, bool* first_won_high, \
                                               bool* first_won_low) {                        \
        const unsigned won = __vset##order##sign##2(a, b);                                   \
        *first_won_high = (won >> 16) != 0;                                                  \
        *first_won_low = (won & 1) != 0;                                                     \
        return __v##pick##sign##2(a, b);                                                     \
    }                                                                                        \
    inline unsigned __vi##pick##3_##sign##16x2(unsigned a, unsigned b, unsigned c) {         \
        return __v##pick##sign##2(__v##pick##sign##2(a, b), c);                              \
    }                                                                                        \
    inline unsigned __viadd##pick##_##sign##16x2(unsigned a, unsigned b, unsigned c) {       \
        return __v##pick##sign##2(__vadd2(a, b), c);                                         \
    }

#define STRAND_SIM_DPX_RELU(pick, type, Word, larger)                   \
    inline Word __vi##pick##_##type##_relu(Word a, Word b) {            \
        return larger(__vi##pick##3_##type(a, b, b), 0);                \
    }                                                                   \
    inline Word __vi##pick##3_##type##_relu(Word a, Word b, Word c) {   \
        return larger(__vi##pick##3_##type(a, b, c), 0);                \
    }                                                                   \
    inline Word __viadd##pick##_##type##_relu(Word a, Word b, Word c) { \
        return larger(__viadd##pick##_##type(a, b, c), 0);              \
    }

#define STRAND_SIM_DPX(pick, order, compare)          \
    STRAND_SIM_DPX_WORD(pick, compare, s32, int)      \
    STRAND_SIM_DPX_WORD(pick, compare, u32, unsigned) \
    STRAND_SIM_DPX_PAIR(pick, order, s)               \
    STRAND_SIM_DPX_PAIR(pick, order, u)               \
    STRAND_SIM_DPX_RELU(pick, s32, int, max)          \
    STRAND_SIM_DPX_RELU(pick, s16x2, unsigned, __vmaxs2)

STRAND_SIM_DPX(max, ge, >=)
STRAND_SIM_DPX(min, le, <=)

#undef STRAND_SIM_DPX
#undef STRAND_SIM_DPX_RELU
#undef STRAND_SIM_DPX_PAIR
#undef STRAND_SIM_DPX_WORD
#undef STRAND_SIM_SIMD_DERIVED
#undef STRAND_SIM_SIMD_ORDER
#undef STRAND_SIM_SIMD_BOTH_SIGNS
#undef STRAND_SIM_SIMD
#undef STRAND_SIM_LANEWISE
