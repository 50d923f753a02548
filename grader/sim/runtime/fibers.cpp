#include "grader/sim/runtime/fibers.hpp"

// The layer below boost::context::fiber, which would unwind a fiber that is abandoned.
#include <boost/context/detail/fcontext.hpp>

namespace strand::sim {
namespace {

namespace context = boost::context::detail;

/// A GPU thread has at most 512 KB of local memory.
constexpr std::size_t stack_bytes = std::size_t{640} << 10;

/// An unmapped gap below a stack catches its overflow, but Linux limits the number of mappings.
constexpr std::size_t guard_bytes = std::size_t{64} << 10;
constexpr std::size_t most_guarded_stacks = 8192;

void* map_stack(Address place, std::size_t bytes) {
    check_system_call(map_at(place, bytes, MAP_STACK), "map a thread's stack");
    return bytes_at(place);
}

/// A new fiber is told its work, and then waits like any other.
void start(context::transfer_t from) {
    const auto work = *static_cast<void (**)()>(from.data);
    const context::transfer_t first_turn = context::jump_fcontext(from.fctx, nullptr);
    static_cast<Fiber*>(first_turn.data)->context = first_turn.fctx;
    work();
}

}  // namespace

Fiber& FiberPool::add() {
    mapped_end_ += all_.size() < most_guarded_stacks ? guard_bytes : 0;
    map_stack(mapped_end_, stack_bytes);
    mapped_end_ += stack_bytes;
    // Stacks that all began at the same offset in a page would share a few sets of the cache.
    const std::size_t stagger = all_.size() % 32 * 320;
    return all_.emplace_back(Fiber{nullptr, mapped_end_ - stagger});
}

Fiber& FiberPool::take(void (*work)()) {
    if (idle_.empty()) {
        idle_.push_back(&add());
    }
    Fiber& fiber = *idle_.back();
    idle_.pop_back();
    if (fiber.context == nullptr) {
        void* const fresh = context::make_fcontext(bytes_at(fiber.stack_top), stack_bytes, start);
        fiber.context = context::jump_fcontext(fresh, static_cast<void*>(&work)).fctx;
    }
    return fiber;
}

void FiberPool::abandon() {
    idle_.clear();
    for (Fiber& fiber : all_) {
        fiber.context = nullptr;
        idle_.push_back(&fiber);
    }
}

void switch_fiber(Fiber& from, Fiber& to) {
    const context::transfer_t back = context::jump_fcontext(to.context, &from);
    static_cast<Fiber*>(back.data)->context = back.fctx;
}

void* argument_buffer() {
    static void* const buffer = map_stack(local_memory.begin, most_argument_bytes);
    return buffer;
}

}  // namespace strand::sim
