// The switch between fibers. A kernel with barriers makes one for every few accesses.

#include "grader/sim/runtime/fibers.hpp"

#ifdef __x86_64__

// Boost.Context also saves the rounding mode, which no kernel leaves changed. On x86 that takes two
// thirds of a switch.
asm(R"(
    .pushsection .text
    .globl strand_sim_switch_fiber
    .type strand_sim_switch_fiber, @function
    .p2align 4
strand_sim_switch_fiber:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret
    .size strand_sim_switch_fiber, . - strand_sim_switch_fiber
    .popsection
)");

namespace strand::sim {

Fiber make_fiber(Address stack_top, std::size_t /*stack_bytes*/, void (*work)()) {
    struct Frame {
        Address registers[6];
        void (*resume_at)();
        Address caller;  ///< 0 ends a backtrace.
    };
    auto* const frame = reinterpret_cast<Frame*>(stack_top) - 1;
    *frame = {{}, work, 0};
    return {frame};
}

}  // namespace strand::sim

#else

// The layer below boost::context::fiber, which would unwind a fiber that is abandoned.
#include <boost/context/detail/fcontext.hpp>

namespace strand::sim {

namespace context = boost::context::detail;

Fiber make_fiber(Address stack_top, std::size_t stack_bytes, void (*work)()) {
    const auto start = [](context::transfer_t from) {
        const auto own_work = *static_cast<void (**)()>(from.data);
        context::jump_fcontext(from.fctx, nullptr);
        own_work();
    };
    void* const fresh = context::make_fcontext(bytes_at(stack_top), stack_bytes, start);
    return {context::jump_fcontext(fresh, static_cast<void*>(&work)).fctx};
}

// jump_fcontext() is called but never returns, so the CPU would mispredict each return after it.
void switch_fiber(Fiber& from, Fiber to) {
    context::ontop_fcontext(to.context, &from, [](context::transfer_t left) {
        static_cast<Fiber*>(left.data)->context = left.fctx;
        return left;
    });
}

}  // namespace strand::sim

#endif
