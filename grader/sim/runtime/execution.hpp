/// \file
/// What the calling host thread is running.
#pragma once

#include <cstdint>
#include <string>

#include "grader/sim/runtime/runtime.hpp"

namespace strand::sim {

/// What the calling host thread is running, and so what its accesses are checked against.
enum class Mode { host, kernel, unchecked };
inline constinit thread_local Mode mode = Mode::host;

/// What every check needs at hand, while a kernel runs.
struct Execution {
    Thread* thread = nullptr;
    Block* block = nullptr;
    Time epoch = 0;                ///< The running thread's last synchronisation of any sort.
    std::uint64_t steps = 0;       ///< Work done, weighted to be about a nanosecond each.
    std::uint64_t step_limit = 0;  ///< At which the running thread is taken to hang.
    std::uint64_t writes = 0;      ///< Stores, and atomics that changed something.
    bool tracks_races = false;
    bool has_unsettled_writes = false;
    bool counts_warp_costs = false;
    bool counts_costs = false;  ///< For the running thread.
};
inline constinit thread_local Execution now;

/// "thread 5 of block (1,2)".
std::string describe_thread(unsigned rank, std::uint64_t block);

/// "in kernel `add`, thread 5 of block 1", or "`thrust::sort`" for a serial one. The thread must be
/// of the running block.
std::string describe_running(const Thread& thread = *now.thread);

/// The stack of the running thread, followed by that of the launch.
inline Stack running_stack() {
    return within(stack_here(), runtime.launch.origin);
}

/// A finding at the running thread's line, in which `what` follows describe_running().
inline Report report_on_running(Kind kind, const std::string& what, const char* cure,
                                const Region* region = nullptr) {
    return report_on(region, {kind, describe_running() + what, cure, running_stack()});
}

/// The place of one call or access in the running kernel, followed by the stack of the launch.
inline Stack kernel_stack(Address caller) {
    return within({caller}, runtime.launch.origin);
}

/// Shows what device code has printed so far.
void flush_device_output();

/// Makes crashes of the calling host thread's kernels explain themselves. Any other signal goes to
/// the handler that was there before.
void catch_device_crashes();

}  // namespace strand::sim
