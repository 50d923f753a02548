/// \file
/// Runs the threads of a grid, in an order that never varies.
///
/// A thread runs until it exits or must wait; then the next lane of its warp does, so a warp gets
/// as far as it can before the next one starts. A processor runs blocks one after the
/// other, and they share it only when one spins or waits for the grid. In an unchecked program
/// several processors take blocks from one grid.
#pragma once

#include <cstdint>

#include "grader/sim/runtime/execution.hpp"

namespace strand::sim {

/// How many threads can be alive at once.
inline constexpr std::uint64_t most_resident_threads = 65536;

// Of the threads of the running block (`scheduler.cpp`).

/// Programs see this and its kin as constants, which lets g++ keep them in registers and not check
/// them.
extern constinit __thread uint3 thread_index asm("threadIdx");

inline constexpr std::uint64_t steps_per_switch = 32;

/// Returns when none is ready.
void run_ready_threads();

/// Makes lanes of the running block runnable.
void wake(unsigned warp, Lanes lanes);

/// Makes all its live threads runnable. The first warp goes first, whichever is running now.
void wake_block();

/// Makes a ready lane of the running warp the running thread.
[[gnu::always_inline]] inline void take_lane(Warp& warp, Thread& thread, std::uint64_t steps = 0) {
    warp.ready &= warp.ready - 1;
    now.thread = &thread;
    thread_index = thread.index;
    if (runtime.checks) {
        now.counts_costs = now.counts_warp_costs;
        now.reader = {std::max(thread.clock.epoch, now.block->epoch), thread.rank};
        now.has_switched = true;
        now.steps += steps;
    }
}

/// Whether the lowest ready lane is the one after `thread`, as it mostly is. The CPU can guess the
/// answer and go on with that lane, whereas it would have to wait for a search.
[[gnu::always_inline]] inline bool is_neighbour_next(const Thread& thread, const Warp& warp) {
    return (warp.ready & -warp.ready) == std::uint64_t{thread.bit} * 2;
}

/// Has the CPU fetch what the threads after this one will need.
[[gnu::always_inline]] inline void look_ahead(const Thread& thread) {
    const Address stack = address_of((&thread)[threads_looked_ahead].fiber.context);
    __builtin_prefetch(bytes_at(stack));
    __builtin_prefetch(bytes_at(stack + 64));
    __builtin_prefetch(bytes_at(address_of(&thread) + 2 * threads_looked_ahead * sizeof(Thread)));
    if (runtime.checks) {
        __builtin_prefetch(bytes_at(stack + 128));
        __builtin_prefetch(&(&thread)[threads_looked_ahead].path);
    }
}

/// From a fiber to the thread that was just taken, or to the host if there was none.
Handover leave_for(Fiber& from, const Thread* thread);

/// The handover by which the running thread lets others run until it has been woken.
Handover wait_in_general();

/// The same, and quicker, if is_neighbour_next().
[[gnu::always_inline]] inline Handover wait_for_next_lane(Thread& thread, Warp& warp) {
    if (now.has_unsettled_writes) [[unlikely]] {
        return wait_in_general();
    }
    Thread& next = (&thread)[1];
    take_lane(warp, next, steps_per_switch);
    if (next.fiber.context == nullptr) [[unlikely]] {
        return leave_for(thread.fiber, &next);
    }
    look_ahead(next);
    return {&thread.fiber, &next.fiber};
}

/// Makes that handover, and returns the thread's message.
std::uint64_t wait_until_woken();

// Of loops (`loops.cpp`).

/// Notes that the running thread has looked at memory that others may change. If it has seen
/// the same before, it is spinning, and the others get their turn first. Returns whether it is.
bool poll(std::uint64_t what_it_saw, Address caller);

/// Ends the program, as all resident blocks wait for a change that none of them makes.
[[noreturn]] void report_endless_spin(bool blocks_remain);

// Of the grid (`blocks.cpp`).

/// Runs runtime.launch to its end, or to abort_kernel().
void run_grid();

/// Whether `address` is in `threadIdx` or one of its kin.
bool is_built_in_variable(Address address);

/// Ends the running kernel as a GPU does after a fault.
[[noreturn]] void abort_kernel(cudaError_t error);

/// The same, with a finding as report_on_running() makes it.
[[noreturn]] inline void abort_kernel(Kind kind, const std::string& what, const char* cure,
                                      const Region* region = nullptr,
                                      cudaError_t error = cudaErrorIllegalAddress) {
    submit(report_on_running(kind, what, cure, region));
    abort_kernel(error);
}

// Of barriers (`barriers.cpp`) and warp operations (`warps.cpp`).

/// Completes whatever waited only for a thread that has now exited.
void release_after_exit(const Thread& exited);

/// Wakes all threads of the running block from its barrier.
void open_barrier(Block& block);

/// Completes every warp operation whose lanes have all come.
void release_exchanges(unsigned warp);

/// If no lane of the warp can run, wakes the group in `__activemask()` that is furthest behind.
void release_converged(unsigned warp);

/// Waits for the lanes that come to `caller` in the same iteration. Lower `order` goes on first.
Lanes wait_for_convergence(Address caller, std::uint64_t order);

/// Explains why no thread of a block can run.
void report_deadlock(Block& block);
void report_missed_grid_barrier(const Block& block);

/// The running thread. Outside a kernel there is none, and `what` is then refused.
[[noreturn]] void refuse_outside_kernel(const char* what);
inline Thread& thread_for(const char* what) {
    if (mode != Mode::kernel) {
        refuse_outside_kernel(what);
    }
    return *now.thread;
}

}  // namespace strand::sim
