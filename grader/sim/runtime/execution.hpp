/// \file
/// What the calling host thread is running.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <string>

#include "grader/sim/runtime/runtime.hpp"

namespace strand::sim {

/// What the calling host thread is running, and so what its accesses are checked against.
enum class Mode { host, kernel, unchecked };
inline constinit thread_local Mode mode = Mode::host;

inline constexpr std::uint64_t steps_per_access = 8;

/// What every check needs at hand, while a kernel runs.
struct Execution {
    Processor* processor = nullptr;
    Block* block = nullptr;
    Warp* warp = nullptr;
    Thread* thread = nullptr;
    Reader reader{};              ///< The running thread.
    std::uint64_t steps = 0;      ///< Work done, weighted to be about a nanosecond each.
    std::uint64_t next_look = 0;  ///< The step at which to look for an endless loop.
    std::uint64_t trail = 0;      ///< The sum of the addresses that were used.
    std::uint64_t exits = 0;
    std::uint64_t writes = 0;  ///< Stores, and atomics that changed something.
    bool tracks_races = false;
    bool has_unsettled_writes = false;
    bool counts_warp_costs = false;
    bool counts_costs = false;        ///< For the running thread.
    bool has_marked_threads = false;  ///< With `absent_sources` or a `stale_look`.
    bool has_switched = false;        ///< Since that last look.
    bool ran_to_end = false;  ///< The running thread is about to exit, and not by a `return`.
};
inline constinit thread_local Execution now;

/// Needed for any use of `runtime` that is not a check of an access. The holder may take it again,
/// but must not let another device thread run.
struct RuntimeLock : std::lock_guard<std::recursive_mutex> {
    RuntimeLock()
        : lock_guard(now.processor == nullptr ? runtime.host_lock : runtime.device_lock) {}
};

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

/// Where a host thread handles a crash of a device thread, whose own stack may be full.
class SignalStack {
public:
    /// For the calling host thread.
    void install();

private:
    std::array<char, std::size_t{128} << 10> memory_;
};

/// Makes crashes of the calling host thread's kernels explain themselves. Any other signal goes to
/// the handler that was there before.
void catch_device_crashes();

}  // namespace strand::sim
