/// \file
/// Stacks to run device threads on. A host thread switches between its own, in an order that never
/// varies.
#pragma once

#include <cstddef>
#include <strand_sim/fiber.hpp>
#include <vector>

#include "grader/sim/runtime/findings.hpp"

namespace strand::sim {

/// The stacks, and the copy of a kernel's arguments, lie in one range of addresses.
inline constexpr Span local_memory{Address{0x10} << 40, Address{8} << 40};

/// It has room for this many pools of fibers.
inline constexpr unsigned most_processors = 64;

/// In a checked program each byte of local memory has a mark, which is set while it is unwritten.
inline unsigned char* marks_of_local(Address address) {
    return bytes_at(address + local_memory.size);
}

/// Room for a kernel's arguments. CUDA allows half as much.
inline constexpr std::size_t most_argument_bytes = std::size_t{64} << 10;
void* argument_buffer();

class FiberPool {
public:
    explicit FiberPool(unsigned number);

    /// An idle fiber, to be resumed at once. A new one starts in `work`, which must never return.
    const Fiber& take(void (*work)()) {
        if (idle_.empty()) {
            return taken_ = start_one(work);
        }
        taken_ = idle_.back();
        idle_.pop_back();
        return taken_;
    }

    /// The place at which to suspend a fiber that has become idle. It is resumed there.
    Fiber& place_for_idle() { return idle_.emplace_back(); }

    /// Forgets where every fiber left off, without unwinding: device code has no destructors to
    /// run.
    void abandon() {
        idle_.clear();
        started_ = 0;
    }

private:
    Fiber start_one(void (*work)());

    std::vector<Address> stack_tops_;
    std::size_t started_ = 0;
    std::vector<Fiber> idle_;
    Fiber taken_;
    Address mapped_end_;
    std::size_t most_guarded_;
};

/// A fiber that will call `work` on an empty stack.
Fiber make_fiber(Address stack_top, std::size_t stack_bytes, void (*work)());

}  // namespace strand::sim
