/// \file
/// Stacks to run device threads on, all on the calling host thread, so that every run is the same.
#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "grader/sim/runtime/findings.hpp"

namespace strand::sim {

/// The stacks, and the copy of a kernel's arguments, lie in one range of addresses.
inline constexpr Span local_memory{Address{0x10} << 40, Address{1} << 40};

/// Room for a kernel's arguments. CUDA allows half as much.
inline constexpr std::size_t most_argument_bytes = std::size_t{64} << 10;
void* argument_buffer();

/// A suspended flow of control. A default one stands for the host thread's own.
struct Fiber {
    void* context = nullptr;
    Address stack_top = 0;
};

class FiberPool {
public:
    /// An idle fiber. A new one starts in `work`, which must never return.
    Fiber& take(void (*work)());

    /// Makes a fiber idle. It is resumed where it left off.
    void give_back(Fiber& fiber) { idle_.push_back(&fiber); }

    /// Forgets where every fiber left off, without unwinding: device code has no destructors to
    /// run.
    void abandon();

private:
    Fiber& add();

    std::deque<Fiber> all_;
    std::vector<Fiber*> idle_;
    Address mapped_end_ = local_memory.begin + most_argument_bytes;
};

/// Suspends the running fiber as `from`, and resumes `to`.
void switch_fiber(Fiber& from, Fiber& to);

}  // namespace strand::sim
