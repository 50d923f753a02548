/// \file
/// The owner of all the simulator's state. Outside it lies only what belongs to one host thread:
/// its device, its last error, and what it is running (`execution.hpp`).
#pragma once

#include <map>
#include <mutex>
#include <strand_sim/control.hpp>
#include <string>

#include "grader/sim/runtime/costs.hpp"
#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/devices.hpp"
#include "grader/sim/runtime/idioms.hpp"
#include "grader/sim/runtime/observer.hpp"
#include "grader/sim/runtime/processor.hpp"
#include "grader/sim/runtime/progress.hpp"
#include "grader/sim/runtime/streams.hpp"
#include "grader/sim/runtime/timeline.hpp"
#include "grader/sim/runtime/unwritten.hpp"

namespace strand::sim {

/// Whether the program was compiled to report its accesses. Such code says so before all else.
bool is_instrumented();

/// What kernels have printed, and the host has not yet shown.
struct DeviceOutput {
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::string> text;  ///< By launch and block.
    std::size_t bytes = 0;
};

struct Runtime {
    const bool checks = is_instrumented();
    std::recursive_mutex host_lock;    ///< Host threads take turns in the simulator.
    std::recursive_mutex device_lock;  ///< So do the processors of a launch, which holds the other.
    Log log;
    /// Steps that one thread may take without a pause. A kernel may take eight times as many
    /// without any thread exiting, and spin for half as many without any write.
    std::uint64_t patience = setting("STRAND_SIM_HANG_STEPS", std::uint64_t{1} << 30);

    // What the API shows.
    Devices devices;
    Memory memory;
    Streams streams;
    DeviceOutput device_output;

    // The running kernel, and its checks.
    std::uint64_t launches = 0;
    Launch launch;
    Crew crew;
    Gauge gauge;
    Timeline timeline;
    Sites sites;
    Idioms idioms;
    Unwritten unwritten;
    Deferred deferred;

    // What the device has done since the program or its test case began.
    Counting costs;
    Counters counters;
    bool runs_cases = false;
    std::uint64_t case_began = 0;  ///< As a region's serial.
};

/// The runtime is made before a program's globals and never destroyed, because their constructors
/// and destructors may call CUDA. Its address is a constant, which every check profits from.
union RuntimeStorage {
    constexpr RuntimeStorage() : not_yet() {}
    ~RuntimeStorage() {}  // NOLINT(modernize-use-equals-default): that one would be deleted

    char not_yet;
    Runtime made;
};
extern constinit RuntimeStorage runtime_storage;
inline constexpr Runtime& runtime = runtime_storage.made;

}  // namespace strand::sim
