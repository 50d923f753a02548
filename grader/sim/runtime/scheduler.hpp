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

/// Runs runtime.launch to its end, or to abort_kernel().
void run_grid();

/// Makes lanes of the running block runnable.
void wake(unsigned warp, Lanes lanes);

/// Makes all its live threads runnable. The first warp goes first, whichever is running now.
void wake_block();

/// Lets other threads run until the running one has been woken.
void wait_until_woken();

/// Notes that the running thread has looked at memory that others may change. If it has seen
/// the same before, it is spinning, and the others get their turn first. Returns whether it is.
bool poll(std::uint64_t what_it_saw, Address caller);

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
