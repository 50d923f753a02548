/// \file
/// Barriers, and the shuffles, votes, matches and reductions of a warp.
#pragma once

#include <cstdint>
#include <strand_sim/fiber.hpp>
#include <strand_sim/primitives.hpp>

namespace strand::sim {

enum class WarpOperation : std::uint8_t {
    sync,
    shuffle,
    shuffle_up,
    shuffle_down,
    shuffle_xor,
    ballot,
    all,
    uniform,
    match_any,
    match_all,
    add,
    min,
    max,
    bit_and,
    bit_or,
    bit_xor
};

/// All that a lane asks of its warp, in one register.
struct WarpCall {
    unsigned mask;
    unsigned details;  ///< A byte each for the operation, and for a shuffle's operand and width.
};

/// Joins the lanes of the mask. The message after the handover is this lane's result.
Handover arrive_in_warp(WarpCall call, std::uint64_t value) noexcept;

/// Waits for the lanes in `mask` and returns this lane's result. `operand` and `width` are a
/// shuffle's. `min` and `max` read `value` as signed.
STRAND_SIM_INLINE std::uint64_t warp_operation(WarpOperation operation, unsigned mask,
                                               std::uint64_t value, unsigned operand = 0,
                                               unsigned width = 32) {
    return hand_over(arrive_in_warp(
        {mask, static_cast<unsigned>(operation) | operand % 32 << 8 | width % 32 << 16}, value));
}

/// The lanes that get to `site` together once the rest of the warp has gone as far as it can.
unsigned converge(Site site);

struct BarrierVotes {
    unsigned yes;
    unsigned no;
};

/// `__syncthreads()`, and the same counting the votes.
Handover arrive_at_barrier(Site site) noexcept;
BarrierVotes barrier(bool vote, Site site);

/// The unsigned type that is as wide as a value of 1, 2, 4 or 8 bytes.
template <class Value, auto Bytes = sizeof(Value)>
using WordOf =
    std::conditional_t<Bytes <= 2, std::conditional_t<Bytes == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>;

/// Such a value as raw bits, and back. An integer keeps its sign. Neither touches memory.
template <class Value>
STRAND_SIM_INLINE std::uint64_t to_bits(Value value) {
    using Number = std::conditional_t<std::is_integral_v<Value>, Value, WordOf<Value>>;
    return __builtin_bit_cast(Number, value);
}

template <class Value>
STRAND_SIM_INLINE Value from_bits(std::uint64_t bits) {
    return __builtin_bit_cast(Value, static_cast<WordOf<Value>>(bits));
}

}  // namespace strand::sim

STRAND_SIM_INLINE void __syncthreads(strand::sim::Site site = {}) {
    strand::sim::hand_over(strand::sim::arrive_at_barrier(site));
}
STRAND_SIM_INLINE int __syncthreads_count(int predicate, strand::sim::Site site = {}) {
    return strand::sim::barrier(predicate != 0, site).yes;
}
STRAND_SIM_INLINE int __syncthreads_and(int predicate, strand::sim::Site site = {}) {
    return strand::sim::barrier(predicate != 0, site).no == 0;
}
STRAND_SIM_INLINE int __syncthreads_or(int predicate, strand::sim::Site site = {}) {
    return strand::sim::barrier(predicate != 0, site).yes != 0;
}

#define STRAND_SIM_WARP(operation, ...) \
    strand::sim::warp_operation(strand::sim::WarpOperation::operation, __VA_ARGS__)

STRAND_SIM_INLINE void __syncwarp(unsigned mask = 0xffffffff) {
    STRAND_SIM_WARP(sync, mask, 0);
}
STRAND_SIM_INLINE unsigned __activemask(strand::sim::Site site = {}) {
    return strand::sim::converge(site);
}
STRAND_SIM_INLINE unsigned __ballot_sync(unsigned mask, int predicate) {
    return STRAND_SIM_WARP(ballot, mask, predicate != 0);
}
STRAND_SIM_INLINE int __any_sync(unsigned mask, int predicate) {
    return __ballot_sync(mask, predicate) != 0;
}
STRAND_SIM_INLINE int __all_sync(unsigned mask, int predicate) {
    return STRAND_SIM_WARP(all, mask, predicate != 0);
}
STRAND_SIM_INLINE int __uni_sync(unsigned mask, int predicate) {
    return STRAND_SIM_WARP(uniform, mask, predicate != 0);
}

// Overloads rather than templates, so that arguments convert as they do under nvcc.
#define STRAND_SIM_SHUFFLE(name, operation, Value, Operand)                                     \
    STRAND_SIM_INLINE Value name(unsigned mask, Value value, Operand operand, int width = 32) { \
        return strand::sim::from_bits<Value>(                                                   \
            STRAND_SIM_WARP(operation, mask, strand::sim::to_bits(value), operand, width));     \
    }
#if STRAND_SIM_ARCH >= 700
#define STRAND_SIM_MATCHES(Value)                                                             \
    STRAND_SIM_INLINE unsigned __match_any_sync(unsigned mask, Value value) {                 \
        return STRAND_SIM_WARP(match_any, mask, strand::sim::to_bits(value));                 \
    }                                                                                         \
    STRAND_SIM_INLINE unsigned __match_all_sync(unsigned mask, Value value, int* same) {      \
        const unsigned lanes = STRAND_SIM_WARP(match_all, mask, strand::sim::to_bits(value)); \
        *same = lanes != 0;                                                                   \
        return lanes;                                                                         \
    }
#else
#define STRAND_SIM_MATCHES(Value)
#endif
#define STRAND_SIM_EXCHANGES(Value)                                     \
    STRAND_SIM_SHUFFLE(__shfl_sync, shuffle, Value, int)                \
    STRAND_SIM_SHUFFLE(__shfl_up_sync, shuffle_up, Value, unsigned)     \
    STRAND_SIM_SHUFFLE(__shfl_down_sync, shuffle_down, Value, unsigned) \
    STRAND_SIM_SHUFFLE(__shfl_xor_sync, shuffle_xor, Value, int)        \
    STRAND_SIM_MATCHES(Value)
STRAND_SIM_EXCHANGES(int)
STRAND_SIM_EXCHANGES(unsigned)
STRAND_SIM_EXCHANGES(long)
STRAND_SIM_EXCHANGES(unsigned long)
STRAND_SIM_EXCHANGES(long long)
STRAND_SIM_EXCHANGES(unsigned long long)
STRAND_SIM_EXCHANGES(float)
STRAND_SIM_EXCHANGES(double)

#define STRAND_SIM_REDUCTION(name, operation, Value)                        \
    STRAND_SIM_INLINE Value name(unsigned mask, Value value) {              \
        return static_cast<Value>(STRAND_SIM_WARP(operation, mask, value)); \
    }
#if STRAND_SIM_ARCH >= 800
STRAND_SIM_REDUCTION(__reduce_add_sync, add, int)
STRAND_SIM_REDUCTION(__reduce_add_sync, add, unsigned)
STRAND_SIM_REDUCTION(__reduce_min_sync, min, int)
STRAND_SIM_REDUCTION(__reduce_min_sync, min, unsigned)
STRAND_SIM_REDUCTION(__reduce_max_sync, max, int)
STRAND_SIM_REDUCTION(__reduce_max_sync, max, unsigned)
STRAND_SIM_REDUCTION(__reduce_and_sync, bit_and, unsigned)
STRAND_SIM_REDUCTION(__reduce_or_sync, bit_or, unsigned)
STRAND_SIM_REDUCTION(__reduce_xor_sync, bit_xor, unsigned)
#endif

#undef STRAND_SIM_REDUCTION
#undef STRAND_SIM_EXCHANGES
#undef STRAND_SIM_MATCHES
#undef STRAND_SIM_SHUFFLE
#undef STRAND_SIM_WARP

// What the stand-ins for CUB and cooperative groups share.
namespace strand::sim::detail {

STRAND_SIM_INLINE unsigned lane_in_warp() {
    return thread_rank() % 32;
}

/// The mask of `count` lanes from `first` on.
constexpr unsigned lane_range(unsigned first, unsigned count) {
    return ((1ULL << count) - 1) << first;
}

/// The `value` of the lane `source`. Every lane of `mask` must call this.
template <class T>
STRAND_SIM_INLINE T shuffle(unsigned mask, T value, int source) {
    unsigned long long words[(sizeof(T) + 7) / 8] = {};
    __builtin_memcpy(words, &value, sizeof value);
    for (auto& word : words) {
        word = __shfl_sync(mask, word, source);
    }
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof value);
    return value;
}

}  // namespace strand::sim::detail
