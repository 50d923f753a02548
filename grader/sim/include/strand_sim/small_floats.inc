// The functions of one 16-bit float. The includer defines:
//   STRAND_SIM_ONE and STRAND_SIM_TWO, the types of a number and of a pair;
//   STRAND_SIM_NAMED(before, after), which puts the type's name between the two.

#define STRAND_SIM_ON_ONE(name, value)                                       \
    STRAND_SIM_INLINE STRAND_SIM_ONE name(STRAND_SIM_ONE first) {            \
        const double a = float{first};                                       \
        return value;                                                        \
    }
#define STRAND_SIM_UNARY(name, name2, value)                                 \
    STRAND_SIM_ON_ONE(name, value)                                           \
    STRAND_SIM_INLINE STRAND_SIM_TWO name2(STRAND_SIM_TWO a) {               \
        return {name(a.x), name(a.y)};                                       \
    }
#define STRAND_SIM_ON_TWO(Result, name, value)                               \
    STRAND_SIM_INLINE Result name(STRAND_SIM_ONE first, STRAND_SIM_ONE second) { \
        const double a = float{first};                                       \
        const double b = float{second};                                      \
        return value;                                                        \
    }
#define STRAND_SIM_BINARY(Result, name, name2, value)                        \
    STRAND_SIM_ON_TWO(Result, name, value)                                   \
    STRAND_SIM_INLINE STRAND_SIM_TWO name2(STRAND_SIM_TWO a, STRAND_SIM_TWO b) { \
        return {name(a.x, b.x), name(a.y, b.y)};                             \
    }
#define STRAND_SIM_FUSED(suffix, value)                                                         \
    STRAND_SIM_INLINE STRAND_SIM_ONE __hfma##suffix(STRAND_SIM_ONE a, STRAND_SIM_ONE b,         \
                                                    STRAND_SIM_ONE c) {                         \
        const double sum = strand::sim::sticky_sum(double{float{a}} * float{b}, float{c});      \
        return value;                                                                           \
    }                                                                                           \
    STRAND_SIM_INLINE STRAND_SIM_TWO __hfma2##suffix(STRAND_SIM_TWO a, STRAND_SIM_TWO b,        \
                                                     STRAND_SIM_TWO c) {                        \
        return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)};                  \
    }
#define STRAND_SIM_ARITHMETIC(name, value)                                                      \
    STRAND_SIM_BINARY(STRAND_SIM_ONE, name, name##2, value)                                     \
    STRAND_SIM_BINARY(STRAND_SIM_ONE, name##_rn, name##2_rn, value)                             \
    STRAND_SIM_BINARY(STRAND_SIM_ONE, name##_sat, name##2_sat, strand::sim::clamped(value, 1))
#define STRAND_SIM_COMPARISON(name, value)                                                      \
    STRAND_SIM_BINARY(bool, __h##name, __h##name##2, value)                                     \
    STRAND_SIM_INLINE bool __hb##name##2(STRAND_SIM_TWO a, STRAND_SIM_TWO b) {                  \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                      \
    }

STRAND_SIM_ARITHMETIC(__hadd, a + b)
STRAND_SIM_ARITHMETIC(__hsub, a - b)
STRAND_SIM_ARITHMETIC(__hmul, a * b)
STRAND_SIM_BINARY(STRAND_SIM_ONE, __hdiv, __h2div, a / b)
STRAND_SIM_BINARY(STRAND_SIM_ONE, __hmin, __hmin2, strand::sim::lesser(a, b))
STRAND_SIM_BINARY(STRAND_SIM_ONE, __hmax, __hmax2, -strand::sim::lesser(-a, -b))
STRAND_SIM_BINARY(STRAND_SIM_ONE, __hmin_nan, __hmin2_nan, a != a || b != b ? NAN : strand::sim::lesser(a, b))
STRAND_SIM_BINARY(STRAND_SIM_ONE, __hmax_nan, __hmax2_nan, a != a || b != b ? NAN : -strand::sim::lesser(-a, -b))
STRAND_SIM_FUSED(, sum)
STRAND_SIM_FUSED(_sat, strand::sim::clamped(sum, 1))
STRAND_SIM_FUSED(_relu, sum != sum ? sum : strand::sim::clamped(sum, HUGE_VAL))

STRAND_SIM_COMPARISON(eq, a == b)
STRAND_SIM_COMPARISON(ne, a < b || a > b)
STRAND_SIM_COMPARISON(lt, a < b)
STRAND_SIM_COMPARISON(le, a <= b)
STRAND_SIM_COMPARISON(gt, a > b)
STRAND_SIM_COMPARISON(ge, a >= b)
STRAND_SIM_COMPARISON(equ, !(a < b || a > b))
STRAND_SIM_COMPARISON(neu, a != b)
STRAND_SIM_COMPARISON(ltu, !(a >= b))
STRAND_SIM_COMPARISON(leu, !(a > b))
STRAND_SIM_COMPARISON(gtu, !(a <= b))
STRAND_SIM_COMPARISON(geu, !(a < b))

STRAND_SIM_UNARY(__hneg, __hneg2, -a)
STRAND_SIM_UNARY(__habs, __habs2, fabs(a))
STRAND_SIM_UNARY(hceil, h2ceil, ceil(a))
STRAND_SIM_UNARY(hfloor, h2floor, floor(a))
STRAND_SIM_UNARY(hrint, h2rint, rint(a))
STRAND_SIM_UNARY(htrunc, h2trunc, trunc(a))
STRAND_SIM_UNARY(hsqrt, h2sqrt, sqrt(a))
STRAND_SIM_UNARY(hrsqrt, h2rsqrt, 1 / sqrt(a))
STRAND_SIM_UNARY(hrcp, h2rcp, 1 / a)
STRAND_SIM_UNARY(hexp, h2exp, exp(a))
STRAND_SIM_UNARY(hexp2, h2exp2, exp2(a))
STRAND_SIM_UNARY(hexp10, h2exp10, exp10(a))
STRAND_SIM_UNARY(hlog, h2log, log(a))
STRAND_SIM_UNARY(hlog2, h2log2, log2(a))
STRAND_SIM_UNARY(hlog10, h2log10, log10(a))
STRAND_SIM_UNARY(hsin, h2sin, sin(a))
STRAND_SIM_UNARY(hcos, h2cos, cos(a))
STRAND_SIM_UNARY(htanh, h2tanh, tanh(a))
STRAND_SIM_UNARY(htanh_approx, h2tanh_approx, tanh(a))

STRAND_SIM_INLINE bool __hisnan(STRAND_SIM_ONE a) { return !__heq(a, a); }
STRAND_SIM_INLINE STRAND_SIM_TWO __hisnan2(STRAND_SIM_TWO a) { return __hneu2(a, a); }
STRAND_SIM_INLINE int __hisinf(STRAND_SIM_ONE a) { return __builtin_isinf_sign(float{a}); }

// The operators are in the types' namespace, where any template finds them.
namespace strand::sim {

#define STRAND_SIM_OPERATOR(Type, symbol, function)                                     \
    STRAND_SIM_INLINE Type operator symbol(Type a, Type b) { return function(a, b); }   \
    STRAND_SIM_INLINE Type& operator symbol##=(Type& a, Type b) { return a = function(a, b); }
#define STRAND_SIM_RELATION(Type, symbol, function) \
    STRAND_SIM_INLINE bool operator symbol(Type a, Type b) { return function(a, b); }
#define STRAND_SIM_OPERATORS(Type, two, b, divide, ...)                                 \
    STRAND_SIM_OPERATOR(Type, +, __hadd##two)                                           \
    STRAND_SIM_OPERATOR(Type, -, __hsub##two)                                           \
    STRAND_SIM_OPERATOR(Type, *, __hmul##two)                                           \
    STRAND_SIM_OPERATOR(Type, /, divide)                                                \
    STRAND_SIM_RELATION(Type, ==, __h##b##eq##two)                                      \
    STRAND_SIM_RELATION(Type, !=, __h##b##neu##two)                                     \
    STRAND_SIM_RELATION(Type, <, __h##b##lt##two)                                       \
    STRAND_SIM_RELATION(Type, <=, __h##b##le##two)                                      \
    STRAND_SIM_RELATION(Type, >, __h##b##gt##two)                                       \
    STRAND_SIM_RELATION(Type, >=, __h##b##ge##two)                                      \
    STRAND_SIM_INLINE Type operator+(Type a) { return a; }                              \
    STRAND_SIM_INLINE Type operator-(Type a) { return __hneg##two(a); }                 \
    STRAND_SIM_INLINE Type& operator++(Type& a) { return a += Type(__VA_ARGS__); }      \
    STRAND_SIM_INLINE Type& operator--(Type& a) { return a -= Type(__VA_ARGS__); }      \
    STRAND_SIM_INLINE Type operator++(Type& a, int) { return std::exchange(a, a + Type(__VA_ARGS__)); } \
    STRAND_SIM_INLINE Type operator--(Type& a, int) { return std::exchange(a, a - Type(__VA_ARGS__)); }

STRAND_SIM_OPERATORS(STRAND_SIM_ONE, , , __hdiv, 1)
STRAND_SIM_OPERATORS(STRAND_SIM_TWO, 2, b, __h2div, 1, 1)

}  // namespace strand::sim

// Conversions

#define STRAND_SIM_FROM(name, Type, suffix, toward)                                             \
    STRAND_SIM_INLINE STRAND_SIM_ONE STRAND_SIM_NAMED(__##name##2, suffix)(Type value) {        \
        return STRAND_SIM_ONE::rounded(value, strand::sim::Toward::toward);                     \
    }
#define STRAND_SIM_WHOLE(name, Type, suffix, toward)                                            \
    STRAND_SIM_FROM(name, Type, suffix, toward)                                                 \
    STRAND_SIM_INLINE Type STRAND_SIM_NAMED(__, 2##name##suffix)(STRAND_SIM_ONE value) {        \
        return strand::sim::saturated<Type>(                                                    \
            strand::sim::to_whole(float{value}, strand::sim::Toward::toward));                  \
    }
#define STRAND_SIM_ROUNDINGS(define, name, Type) \
    define(name, Type, _rn, nearest) define(name, Type, _rz, zero) \
    define(name, Type, _rd, down) define(name, Type, _ru, up)

STRAND_SIM_FROM(float, float, , nearest)
STRAND_SIM_FROM(double, double, , nearest)
STRAND_SIM_ROUNDINGS(STRAND_SIM_FROM, float, float)
STRAND_SIM_ROUNDINGS(STRAND_SIM_WHOLE, short, short)
STRAND_SIM_ROUNDINGS(STRAND_SIM_WHOLE, ushort, unsigned short)
STRAND_SIM_ROUNDINGS(STRAND_SIM_WHOLE, int, int)
STRAND_SIM_ROUNDINGS(STRAND_SIM_WHOLE, uint, unsigned)
STRAND_SIM_ROUNDINGS(STRAND_SIM_WHOLE, ll, long long)
STRAND_SIM_ROUNDINGS(STRAND_SIM_WHOLE, ull, unsigned long long)

#define STRAND_SIM_IS(Result, signature, ...) STRAND_SIM_INLINE Result signature { return __VA_ARGS__; }

STRAND_SIM_IS(float, STRAND_SIM_NAMED(__, 2float)(STRAND_SIM_ONE a), a)
STRAND_SIM_IS(short, STRAND_SIM_NAMED(__, _as_short)(STRAND_SIM_ONE a), strand::sim::to_bits(a))
STRAND_SIM_IS(unsigned short, STRAND_SIM_NAMED(__, _as_ushort)(STRAND_SIM_ONE a), strand::sim::to_bits(a))
STRAND_SIM_IS(STRAND_SIM_ONE, STRAND_SIM_NAMED(__short_as_, )(short a), strand::sim::from_bits<STRAND_SIM_ONE>(a))
STRAND_SIM_IS(STRAND_SIM_ONE, STRAND_SIM_NAMED(__ushort_as_, )(unsigned short a), strand::sim::from_bits<STRAND_SIM_ONE>(a))

STRAND_SIM_IS(STRAND_SIM_TWO, STRAND_SIM_NAMED(make_, 2)(STRAND_SIM_ONE a, STRAND_SIM_ONE b), {a, b})
STRAND_SIM_IS(STRAND_SIM_TWO, STRAND_SIM_NAMED(__halves2, 2)(STRAND_SIM_ONE a, STRAND_SIM_ONE b), {a, b})
STRAND_SIM_IS(STRAND_SIM_TWO, STRAND_SIM_NAMED(__float2, 2_rn)(float a), {a, a})
STRAND_SIM_IS(STRAND_SIM_TWO, STRAND_SIM_NAMED(__floats2, 2_rn)(float a, float b), {a, b})
STRAND_SIM_IS(STRAND_SIM_TWO, STRAND_SIM_NAMED(__float22, 2_rn)(float2 a), {a.x, a.y})
STRAND_SIM_IS(float2, STRAND_SIM_NAMED(__, 22float2)(STRAND_SIM_TWO a), {a.x, a.y})
STRAND_SIM_IS(float, __low2float(STRAND_SIM_TWO a), a.x)
STRAND_SIM_IS(float, __high2float(STRAND_SIM_TWO a), a.y)
STRAND_SIM_IS(STRAND_SIM_ONE, STRAND_SIM_NAMED(__low2, )(STRAND_SIM_TWO a), a.x)
STRAND_SIM_IS(STRAND_SIM_ONE, STRAND_SIM_NAMED(__high2, )(STRAND_SIM_TWO a), a.y)
STRAND_SIM_IS(STRAND_SIM_TWO, STRAND_SIM_NAMED(__low2, 2)(STRAND_SIM_TWO a), {a.x, a.x})
STRAND_SIM_IS(STRAND_SIM_TWO, STRAND_SIM_NAMED(__high2, 2)(STRAND_SIM_TWO a), {a.y, a.y})
STRAND_SIM_IS(STRAND_SIM_TWO, STRAND_SIM_NAMED(__lows2, 2)(STRAND_SIM_TWO a, STRAND_SIM_TWO b), {a.x, b.x})
STRAND_SIM_IS(STRAND_SIM_TWO, STRAND_SIM_NAMED(__highs2, 2)(STRAND_SIM_TWO a, STRAND_SIM_TWO b), {a.y, b.y})
STRAND_SIM_IS(STRAND_SIM_TWO, __lowhigh2highlow(STRAND_SIM_TWO a), {a.y, a.x})

#ifndef STRAND_SIM_HOST_FILE

#define STRAND_SIM_SHUFFLE(Type, name, Operand)                                                   \
    STRAND_SIM_INLINE Type name(unsigned mask, Type value, Operand operand, int width = 32) {     \
        return strand::sim::from_bits<Type>(name(mask, strand::sim::to_bits(value), operand, width)); \
    }
#define STRAND_SIM_DEVICE_FUNCTIONS(Type)                                                         \
    STRAND_SIM_SHUFFLE(Type, __shfl_sync, int)                                                    \
    STRAND_SIM_SHUFFLE(Type, __shfl_up_sync, unsigned)                                            \
    STRAND_SIM_SHUFFLE(Type, __shfl_down_sync, unsigned)                                          \
    STRAND_SIM_SHUFFLE(Type, __shfl_xor_sync, int)                                                \
    STRAND_SIM_INLINE Type atomicAdd(Type* address, Type value) {                                 \
        return strand::sim::update<strand::sim::rules::add>(strand::sim::Scope::device, address, value); \
    }
STRAND_SIM_DEVICE_FUNCTIONS(STRAND_SIM_ONE)
STRAND_SIM_DEVICE_FUNCTIONS(STRAND_SIM_TWO)
#undef STRAND_SIM_DEVICE_FUNCTIONS
#undef STRAND_SIM_SHUFFLE

#endif

#undef STRAND_SIM_IS
#undef STRAND_SIM_ROUNDINGS
#undef STRAND_SIM_WHOLE
#undef STRAND_SIM_FROM
#undef STRAND_SIM_OPERATORS
#undef STRAND_SIM_RELATION
#undef STRAND_SIM_OPERATOR
#undef STRAND_SIM_COMPARISON
#undef STRAND_SIM_ARITHMETIC
#undef STRAND_SIM_FUSED
#undef STRAND_SIM_BINARY
#undef STRAND_SIM_ON_TWO
#undef STRAND_SIM_UNARY
#undef STRAND_SIM_ON_ONE
#undef STRAND_SIM_NAMED
#undef STRAND_SIM_TWO
#undef STRAND_SIM_ONE
