#include "grader/sim/runtime/fibers.hpp"

// The layer below boost::context::fiber, which would unwind a fiber that is abandoned.
#include <boost/context/detail/fcontext.hpp>
#include <deque>
#include <vector>

namespace strand::sim {
namespace {

namespace context = boost::context::detail;

/// A GPU thread has at most 512 KB of local memory.
constexpr std::size_t stack_bytes = std::size_t{640} << 10;

/// An unmapped gap below a stack catches its overflow, but Linux limits the number of mappings.
constexpr std::size_t guard_bytes = std::size_t{64} << 10;
constexpr std::size_t most_guarded_stacks = 8192;

struct Pool {
    std::deque<Fiber> all;
    std::vector<Fiber*> idle;
    Address mapped_end = local_memory.begin + most_argument_bytes;
    void (*work)() = nullptr;
};

void* map_stack(Address place, std::size_t bytes) {
    check_system_call(map_at(place, bytes, MAP_STACK), "map a thread's stack");
    return bytes_at(place);
}

void start(context::transfer_t from) {
    static_cast<Fiber*>(from.data)->context = from.fctx;
    lasting<Pool>().work();
}

Fiber& add_fiber(Pool& pool) {
    pool.mapped_end += pool.all.size() < most_guarded_stacks ? guard_bytes : 0;
    map_stack(pool.mapped_end, stack_bytes);
    pool.mapped_end += stack_bytes;
    // Stacks that all began at the same offset in a page would share a few sets of the cache.
    const std::size_t stagger = pool.all.size() % 32 * 320;
    return pool.all.emplace_back(Fiber{nullptr, pool.mapped_end - stagger});
}

}  // namespace

Fiber& take_fiber(void (*work)()) {
    Pool& pool = lasting<Pool>();
    if (pool.idle.empty()) {
        pool.idle.push_back(&add_fiber(pool));
    }
    Fiber& fiber = *pool.idle.back();
    pool.idle.pop_back();
    if (fiber.context == nullptr) {
        pool.work = work;
        fiber.context = context::make_fcontext(bytes_at(fiber.stack_top), stack_bytes, start);
    }
    return fiber;
}

void give_back_fiber(Fiber& fiber) {
    lasting<Pool>().idle.push_back(&fiber);
}

void abandon_fibers() {
    Pool& pool = lasting<Pool>();
    pool.idle.clear();
    for (Fiber& fiber : pool.all) {
        fiber.context = nullptr;
        pool.idle.push_back(&fiber);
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
