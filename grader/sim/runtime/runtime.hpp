/// \file
/// The owner of all the simulator's state. Outside it lies only what belongs to one host thread:
/// its device, its last error, and what it is running (`execution.hpp`).
#pragma once

#include <mutex>
#include <strand_sim/control.hpp>
#include <string>

#include "grader/sim/runtime/costs.hpp"
#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/devices.hpp"
#include "grader/sim/runtime/processor.hpp"
#include "grader/sim/runtime/streams.hpp"
#include "grader/sim/runtime/timeline.hpp"

namespace strand::sim {

struct Runtime {
    std::recursive_mutex lock;  ///< Host threads take turns in the simulator.
    Log log;
    /// Steps that one thread may take without a pause. A kernel may take eight times as many
    /// without any thread exiting, and spin for half as many without any write.
    std::uint64_t patience = setting("STRAND_SIM_HANG_STEPS", std::uint64_t{1} << 30);

    // What the API shows.
    Devices devices;
    Memory memory;
    Streams streams;
    std::string device_output;  ///< Printed by kernels, and not yet shown.

    // The running kernel, and its checks.
    Launch launch;
    Processor processor;
    Timeline timeline;
    Sites sites;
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
