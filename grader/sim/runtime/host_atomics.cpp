// -fsanitize=thread turns the atomics of host code into calls too. They must stay real atomics.

#include <cstdint>

#include "grader/sim/runtime/runtime.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses,readability-non-const-parameter): `Value` is a type
#define STRAND_SIM_UPDATE(bits, Value, name, builtin)                                       \
    Value __tsan_atomic##bits##_##name(volatile Value* place, Value value, int /*order*/) { \
        return builtin(place, value, __ATOMIC_SEQ_CST);                                     \
    }

#define STRAND_SIM_COMPARE(bits, Value, name)                                               \
    bool __tsan_atomic##bits##_##name(volatile Value* place, Value* expected, Value value,  \
                                      int /*order*/, int /*failure_order*/) {               \
        if (strand::sim::runtime.idioms.has_host_looks) {                                   \
            strand::sim::excuse_host_looks(strand::sim::address_of(place));                 \
        }                                                                                   \
        return __atomic_compare_exchange_n(place, expected, value, false, __ATOMIC_SEQ_CST, \
                                           __ATOMIC_SEQ_CST);                               \
    }

#define STRAND_SIM_HOST_ATOMICS(bits, Value)                                              \
    Value __tsan_atomic##bits##_load(const volatile Value* place, int /*order*/) {        \
        return __atomic_load_n(place, __ATOMIC_SEQ_CST);                                  \
    }                                                                                     \
    void __tsan_atomic##bits##_store(volatile Value* place, Value value, int /*order*/) { \
        __atomic_store_n(place, value, __ATOMIC_SEQ_CST);                                 \
    }                                                                                     \
    STRAND_SIM_UPDATE(bits, Value, exchange, __atomic_exchange_n)                         \
    STRAND_SIM_UPDATE(bits, Value, fetch_add, __atomic_fetch_add)                         \
    STRAND_SIM_UPDATE(bits, Value, fetch_sub, __atomic_fetch_sub)                         \
    STRAND_SIM_UPDATE(bits, Value, fetch_and, __atomic_fetch_and)                         \
    STRAND_SIM_UPDATE(bits, Value, fetch_or, __atomic_fetch_or)                           \
    STRAND_SIM_UPDATE(bits, Value, fetch_xor, __atomic_fetch_xor)                         \
    STRAND_SIM_UPDATE(bits, Value, fetch_nand, __atomic_fetch_nand)                       \
    STRAND_SIM_COMPARE(bits, Value, compare_exchange_strong)                              \
    STRAND_SIM_COMPARE(bits, Value, compare_exchange_weak)
// NOLINTEND(bugprone-macro-parentheses,readability-non-const-parameter)

extern "C" {

STRAND_SIM_HOST_ATOMICS(8, std::uint8_t)
STRAND_SIM_HOST_ATOMICS(16, std::uint16_t)
STRAND_SIM_HOST_ATOMICS(32, std::uint32_t)
STRAND_SIM_HOST_ATOMICS(64, std::uint64_t)

void __tsan_atomic_thread_fence(int /*order*/) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence(int /*order*/) {}

}  // extern "C"
