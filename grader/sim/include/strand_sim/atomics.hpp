/// \file
/// Atomic functions and fences.
#pragma once

#include <cstdint>
#include <strand_sim/primitives.hpp>
#include <strand_sim/warp.hpp>

namespace strand::sim {

enum class Update {
    add,
    subtract,
    exchange,
    min,
    max,
    inc,
    dec,
    swap_if,
    bit_and,
    bit_or,
    bit_xor
};

template <Update Which, class Value>
std::uint64_t updated(std::uint64_t old_bits, std::uint64_t a_bits, std::uint64_t b_bits) {
    const auto old = from_bits<Value>(old_bits);
    const auto a = from_bits<Value>(a_bits);
    switch (Which) {
        case Update::add:
            return std::is_integral_v<Value> ? old_bits + a_bits : to_bits<Value>(old + a);
        case Update::subtract:
            return old_bits - a_bits;
        case Update::exchange:
            return a_bits;
        case Update::min:
            return a < old ? a_bits : old_bits;
        case Update::max:
            return a > old ? a_bits : old_bits;
        case Update::inc:
            return old >= a ? 0 : old_bits + 1;
        case Update::dec:
            return old == 0 || old > a ? a_bits : old_bits - 1;
        case Update::swap_if:
            return old == a ? b_bits : old_bits;
        case Update::bit_and:
            return old_bits & a_bits;
        case Update::bit_or:
            return old_bits | a_bits;
        case Update::bit_xor:
            return old_bits ^ a_bits;
    }
    return old_bits;
}

template <Update Which, class Value>
STRAND_SIM_INLINE Value update(Scope scope, Value* address, Value a, Value b = {}) {
    // An exchange is how a location is often first written, so it must not count as reading it.
    const AtomicOperation operation = Which == Update::exchange ? nullptr : &updated<Which, Value>;
    return from_bits<Value>(
        atomic_update(address, sizeof(Value), operation, to_bits(a), to_bits(b), scope));
}

}  // namespace strand::sim

// Exactly nvcc's overloads: `atomicAdd` on a `size_t` must not compile here either.
// NOLINTBEGIN(bugprone-macro-parentheses): `Value` is a type
#define STRAND_SIM_UPDATE(scope, name, which, Value)                                               \
    STRAND_SIM_INLINE Value name(Value* address, Value value) {                                    \
        return strand::sim::update<strand::sim::Update::which>(strand::sim::Scope::scope, address, \
                                                               value);                             \
    }
#define STRAND_SIM_SWAP(scope, name, Value)                                                   \
    STRAND_SIM_INLINE Value name(Value* address, Value expected, Value desired) {             \
        return strand::sim::update<strand::sim::Update::swap_if>(strand::sim::Scope::scope,   \
                                                                 address, expected, desired); \
    }
// NOLINTEND(bugprone-macro-parentheses)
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
