/// \file
/// For a program that runs many test cases in one simulated process.
#pragma once

#include <cstdint>

namespace strand::sim {

/// What the device was asked to do since begin_case(). Calls of Thrust and CUB count as kernels.
struct Counters {
    std::uint64_t kernel_launches = 0;
    std::uint64_t threads_launched = 0;
    std::uint64_t largest_launch_threads = 0;
    std::uint64_t kernel_bytes_read = 0;     ///< From global memory.
    std::uint64_t kernel_bytes_written = 0;  ///< To global memory.
    std::uint64_t bytes_to_device = 0;
    std::uint64_t bytes_to_host = 0;
    std::uint64_t peak_device_bytes = 0;  ///< Allocations that were live at begin_case() count.
    std::uint64_t devices_used = 0;       ///< Bit d is set if device d ran a kernel.
    std::uint64_t findings = 0;           ///< Leaks included, notes not.
};

/// Resets the counters and any sticky error. A finding that was reported before is reported again.
void begin_case();

/// Reports the allocations made since begin_case() that are still live, and logs the costs.
Counters end_case();

Counters counters();

/// Around the part of a case that a profiled program reports on.
void begin_interval();
void end_interval();

}  // namespace strand::sim
