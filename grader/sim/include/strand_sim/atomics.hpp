/// \file
/// Atomic functions and fences.
#pragma once

#include <cstdint>
#include <strand_sim/primitives.hpp>
#include <strand_sim/warp.hpp>

namespace strand::sim {

/// What each atomic makes of a location's old value and its operands.
namespace rules {

inline constexpr auto add = [](auto old, auto a, auto) { return old + a; };
inline constexpr auto subtract = [](auto old, auto a, auto) { return old - a; };
inline constexpr auto min = [](auto old, auto a, auto) { return a < old ? a : old; };
inline constexpr auto max = [](auto old, auto a, auto) { return a > old ? a : old; };
inline constexpr auto inc = [](auto old, auto a, auto) { return old >= a ? 0 : old + 1; };
inline constexpr auto dec = [](auto old, auto a, auto) {
    return old == 0 || old > a ? a : old - 1;
};
inline constexpr auto swap_if = [](auto old, auto a, auto b) { return old == a ? b : old; };
inline constexpr auto bit_and = [](auto old, auto a, auto) { return old & a; };
inline constexpr auto bit_or = [](auto old, auto a, auto) { return old | a; };
inline constexpr auto bit_xor = [](auto old, auto a, auto) { return old ^ a; };
/// An exchange is how a location is often first written, so it must not count as reading it.
inline constexpr auto exchange = nullptr;

}  // namespace rules

template <auto Rule, class Value>
std::uint64_t updated(std::uint64_t old, std::uint64_t a, std::uint64_t b) {
    return to_bits<Value>(Rule(from_bits<Value>(old), from_bits<Value>(a), from_bits<Value>(b)));
}

template <auto Rule, class Value>
STRAND_SIM_INLINE Value update(Scope scope, Value* address, Value a, Value b = {}) {
#ifdef STRAND_SIM_UNCHECKED
    // Adding 0 is a way to wait, and the simulator must hear of it.
    if constexpr (std::is_integral_v<Value> &&
                  std::is_same_v<const decltype(Rule), decltype(rules::add)>) {
        if (a != 0) {
            return __atomic_fetch_add(address, a, __ATOMIC_SEQ_CST);
        }
    }
#endif
    AtomicOperation operation = nullptr;
    if constexpr (!std::is_null_pointer_v<decltype(Rule)>) {
        operation = &updated<Rule, Value>;
    }
    return from_bits<Value>(use_result(
        atomic_update(address, sizeof(Value), operation, to_bits(a), to_bits(b), scope)));
}

}  // namespace strand::sim

// Exactly nvcc's overloads: `atomicAdd` on a `size_t` must not compile here either.
#define STRAND_SIM_UPDATE(scope, name, which, Value)                                              \
    STRAND_SIM_INLINE Value name(Value* address, Value value) {                                   \
        return strand::sim::update<strand::sim::rules::which>(strand::sim::Scope::scope, address, \
                                                              value);                             \
    }
#define STRAND_SIM_SWAP(scope, name, Value)                                                  \
    STRAND_SIM_INLINE Value name(Value* address, Value expected, Value desired) {            \
        return strand::sim::update<strand::sim::rules::swap_if>(strand::sim::Scope::scope,   \
                                                                address, expected, desired); \
    }
#if STRAND_SIM_ARCH >= 600
#define STRAND_SIM_SCOPES(define, name, ...)                                   \
    define(device, name, __VA_ARGS__) define(block, name##_block, __VA_ARGS__) \
        define(device, name##_system, __VA_ARGS__)
#else
#define STRAND_SIM_SCOPES(define, name, ...) define(device, name, __VA_ARGS__)
#endif
#define STRAND_SIM_ATOMIC(name, which, Value) \
    STRAND_SIM_SCOPES(STRAND_SIM_UPDATE, name, which, Value)
#define STRAND_SIM_ATOMIC_INTEGERS(name, which) \
    STRAND_SIM_ATOMIC(name, which, int)         \
    STRAND_SIM_ATOMIC(name, which, unsigned)    \
    STRAND_SIM_ATOMIC(name, which, unsigned long long)

STRAND_SIM_ATOMIC_INTEGERS(atomicAdd, add)
STRAND_SIM_ATOMIC(atomicAdd, add, float)
#if STRAND_SIM_ARCH >= 600
STRAND_SIM_ATOMIC(atomicAdd, add, double)
#endif
STRAND_SIM_ATOMIC(atomicSub, subtract, int)
STRAND_SIM_ATOMIC(atomicSub, subtract, unsigned)
STRAND_SIM_ATOMIC_INTEGERS(atomicExch, exchange)
STRAND_SIM_ATOMIC(atomicExch, exchange, float)
STRAND_SIM_ATOMIC_INTEGERS(atomicMin, min)
STRAND_SIM_ATOMIC(atomicMin, min, long long)
STRAND_SIM_ATOMIC_INTEGERS(atomicMax, max)
STRAND_SIM_ATOMIC(atomicMax, max, long long)
STRAND_SIM_ATOMIC(atomicInc, inc, unsigned)
STRAND_SIM_ATOMIC(atomicDec, dec, unsigned)
STRAND_SIM_ATOMIC_INTEGERS(atomicAnd, bit_and)
STRAND_SIM_ATOMIC(atomicAnd, bit_and, long long)
STRAND_SIM_ATOMIC_INTEGERS(atomicOr, bit_or)
STRAND_SIM_ATOMIC(atomicOr, bit_or, long long)
STRAND_SIM_ATOMIC_INTEGERS(atomicXor, bit_xor)
STRAND_SIM_ATOMIC(atomicXor, bit_xor, long long)
STRAND_SIM_SCOPES(STRAND_SIM_SWAP, atomicCAS, int)
STRAND_SIM_SCOPES(STRAND_SIM_SWAP, atomicCAS, unsigned)
STRAND_SIM_SCOPES(STRAND_SIM_SWAP, atomicCAS, unsigned long long)
#if STRAND_SIM_ARCH >= 700
STRAND_SIM_SWAP(device, atomicCAS, unsigned short)
#endif

#undef STRAND_SIM_ATOMIC_INTEGERS
#undef STRAND_SIM_ATOMIC
#undef STRAND_SIM_SCOPES
#undef STRAND_SIM_SWAP
#undef STRAND_SIM_UPDATE

#if STRAND_SIM_ARCH >= 900
// Vectors of floats are added one element at a time, each atomically.
STRAND_SIM_INLINE float2 atomicAdd(float2* address, float2 value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
STRAND_SIM_INLINE float4 atomicAdd(float4* address, float4 value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),
            atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)};
}
#endif

STRAND_SIM_INLINE void __threadfence_block() {
    strand::sim::fence(strand::sim::Scope::block);
}
STRAND_SIM_INLINE void __threadfence() {
    strand::sim::fence(strand::sim::Scope::device);
}
STRAND_SIM_INLINE void __threadfence_system() {
    strand::sim::fence(strand::sim::Scope::device);
}
