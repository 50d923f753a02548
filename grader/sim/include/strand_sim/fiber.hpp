/// \file
/// The switch from one device thread to the next. A kernel with barriers makes one for every few
/// accesses, so it is a part of the program, and the runtime only says where to go.
#pragma once

#include <cstdint>
#include <strand_sim/qualifiers.hpp>

namespace strand::sim {

/// A suspended flow of control.
struct Fiber {
    void* context = nullptr;
    std::uint64_t message = 0;  ///< What it is told when it goes on.
#ifdef __x86_64__
    void (*resume_at)() = nullptr;
    void* frame = nullptr;
#endif
};

/// The running fiber is to be suspended as `from`, and `to` resumed. They may be the same.
struct [[nodiscard]] Handover {
    Fiber* from;
    const Fiber* to;
};

#ifdef __x86_64__

/// Returns the fiber's message, once it is resumed.
///
/// Inline, the compiler saves only the registers that are in use. And each place has a jump of its
/// own for the CPU to predict: a function's return would be mispredicted whenever the next thread
/// waits at another barrier than this one.
STRAND_SIM_INLINE std::uint64_t hand_over(Handover handover) {
    Fiber* from = handover.from;
    const Fiber* to = handover.to;
    static_assert(__builtin_offsetof(Fiber, message) == 8 &&
                  __builtin_offsetof(Fiber, resume_at) == 16 &&
                  __builtin_offsetof(Fiber, frame) == 24);
    __asm__ volatile(
        "lea 1f(%%rip), %%rcx\n"
        "mov %%rsp, (%0); mov %%rcx, 16(%0); mov %%rbp, 24(%0)\n"
        "mov (%1), %%rsp; mov 24(%1), %%rbp; mov 8(%1), %0\n"
        "jmp *16(%1)\n"
        "1:"
        : "+a"(from), "+d"(to)
        :
        : "rbx", "rcx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",
          "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
          "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory");
    return reinterpret_cast<std::uintptr_t>(from);
}

#else

std::uint64_t hand_over(Handover handover);

#endif

}  // namespace strand::sim
