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
