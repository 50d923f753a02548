#include "grader/sim/runtime/fibers.hpp"

#include <unistd.h>

#include "grader/sim/runtime/runtime.hpp"

namespace strand::sim {
namespace {

/// A GPU thread has at most 512 KB of local memory.
constexpr std::size_t stack_bytes = std::size_t{640} << 10;

/// An unmapped gap below a stack catches its overflow, but Linux limits the number of mappings.
constexpr std::size_t guard_bytes = std::size_t{64} << 10;
constexpr std::size_t most_guarded_in_first_pool = 8192;
constexpr std::size_t most_guarded_in_others = 256;

/// Maps `bytes` above a `gap`, and marks for both.
void map_local(Address place, std::size_t gap, std::size_t bytes) {
    check_system_call(
        map_at(place + gap, bytes, MAP_STACK) &&
            (!runtime.checks || map_at(address_of(marks_of_local(place)), gap + bytes, MAP_STACK)),
        "map a thread's stack");
}

}  // namespace

FiberPool::FiberPool(unsigned number)
    : mapped_end_(local_memory.begin + number * (local_memory.size / most_processors) +
                  most_argument_bytes),
      most_guarded_(number == 0 ? most_guarded_in_first_pool : most_guarded_in_others) {}

Fiber FiberPool::start_one(void (*work)()) {
    if (started_ == stack_tops_.size()) {
        const std::size_t gap = stack_tops_.size() < most_guarded_ ? guard_bytes : 0;
        // Stacks that lay a round number of pages apart would share a few sets of the TLB.
        const std::size_t bytes = stack_bytes + ::getpagesize();
        map_local(mapped_end_, gap, bytes);
        mapped_end_ += gap + bytes;
        // Stacks that all began at the same offset in a page would share a few sets of the cache.
        const std::size_t stagger = stack_tops_.size() % 64 * 320;
        stack_tops_.push_back(mapped_end_ - stagger);
    }
    return make_fiber(stack_tops_[started_++], stack_bytes, work);
}

void* argument_buffer() {
    if (runtime.launch.number == 1) {
        map_local(local_memory.begin, 0, most_argument_bytes);
    }
    return bytes_at(local_memory.begin);
}

}  // namespace strand::sim
