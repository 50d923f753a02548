// What fibers need of the CPU. On x86 the switch itself is in <strand_sim/fiber.hpp>: Boost.Context
// would also save the rounding mode, which no kernel leaves changed, and take many times as long.

#include "grader/sim/runtime/fibers.hpp"

#ifdef __x86_64__

namespace strand::sim {

Fiber make_fiber(Address stack_top, std::size_t /*stack_bytes*/, void (*work)()) {
    auto* const return_address = reinterpret_cast<Address*>(stack_top) - 1;
    *return_address = 0;  // It ends a backtrace.
    return {.context = return_address, .resume_at = work};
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
std::uint64_t hand_over(Handover handover) {
    if (handover.from != handover.to) {
        context::ontop_fcontext(handover.to->context, handover.from, [](context::transfer_t left) {
            static_cast<Fiber*>(left.data)->context = left.fctx;
            return left;
        });
    }
    return handover.from->message;
}

}  // namespace strand::sim

#endif
