/// \file
/// The device functions that are neither arithmetic, atomic nor collective.
#pragma once

#include <strand_sim/primitives.hpp>

/// Ends the kernel with cudaErrorLaunchFailure.
[[noreturn]] void __trap();

#if STRAND_SIM_ARCH >= 700
/// Lets other threads run.
void __nanosleep(unsigned nanoseconds);
#endif

/// A count that grows with every call, not a time.
long long clock64();

STRAND_SIM_INLINE unsigned __isGlobal(const void* pointer) {
    const strand::sim::Space space = strand::sim::space_of(pointer);
    return space != strand::sim::Space::shared && space != strand::sim::Space::constant &&
           space != strand::sim::Space::local;
}
STRAND_SIM_INLINE unsigned __isShared(const void* pointer) {
    return strand::sim::space_of(pointer) == strand::sim::Space::shared;
}
STRAND_SIM_INLINE unsigned __isConstant(const void* pointer) {
    return strand::sim::space_of(pointer) == strand::sim::Space::constant;
}
STRAND_SIM_INLINE unsigned __isLocal(const void* pointer) {
    return strand::sim::space_of(pointer) == strand::sim::Space::local;
}

#ifndef __clang__
STRAND_SIM_INLINE void __builtin_assume(bool /*condition*/) {}
#endif
STRAND_SIM_INLINE void __assume(bool /*condition*/) {}

// Loads and stores with cache hints. The simulator has no caches, so each is one plain access.

template <class T>
STRAND_SIM_INLINE T __ldg(const T* address) {
    return *address;
}

// These are `asm volatile` under nvcc: a loop that polls through one must load every time.
#define STRAND_SIM_HINTED_LOAD(name)             \
    template <class T>                           \
    STRAND_SIM_INLINE T name(const T* address) { \
        __asm__ volatile("" ::: "memory");       \
        return *address;                         \
    }

#define STRAND_SIM_HINTED_STORE(name)                                    \
    template <class T>                                                   \
    STRAND_SIM_INLINE void name(T* address, std::remove_cv_t<T> value) { \
        *address = value;                                                \
        __asm__ volatile("" ::: "memory");                               \
    }

STRAND_SIM_HINTED_LOAD(__ldca)
STRAND_SIM_HINTED_LOAD(__ldcg)
STRAND_SIM_HINTED_LOAD(__ldcs)
STRAND_SIM_HINTED_LOAD(__ldcv)
STRAND_SIM_HINTED_LOAD(__ldlu)
STRAND_SIM_HINTED_STORE(__stcg)
STRAND_SIM_HINTED_STORE(__stcs)
STRAND_SIM_HINTED_STORE(__stwb)
STRAND_SIM_HINTED_STORE(__stwt)

#undef STRAND_SIM_HINTED_STORE
#undef STRAND_SIM_HINTED_LOAD
