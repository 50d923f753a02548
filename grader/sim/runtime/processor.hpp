/// \file
/// The host threads that run blocks. A checked program uses one, and an unchecked one all cores.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "grader/sim/runtime/grid.hpp"

namespace strand::sim {

/// What it takes to run blocks on one host thread.
struct alignas(64) Processor {
    explicit Processor(unsigned number) : fibers(number) {}

    FiberPool fibers;
    Fiber host;
    std::vector<std::unique_ptr<Block>> resident;
    std::vector<std::unique_ptr<Block>> spare;
    // For the search for endless loops: the steps at which a switch and an exit were last noticed.
    std::uint64_t last_switch_step = 0;
    std::uint64_t last_exit_step = 0;
    std::uint64_t known_exits = 0;
    std::uint64_t known_shared_reads = 0;
    unsigned char* dynamic_shared = nullptr;  ///< Null for the first, which has the program's.
};

/// The first processor serves whichever host thread launches a kernel. Each other one has a thread
/// of its own, which sleeps between launches.
class Crew {
public:
    /// Gets its processor, and how many may be at work.
    using Job = void (*)(Processor& processor, unsigned sharers);

    void run_alone(Job job) { job(first_, 1); }

    /// Returns when the first processor has done `job`, and all others that woke before that.
    void run_together(Job job);

private:
    void hire();
    [[noreturn]] void serve(unsigned number);

    Processor first_{0};
    unsigned size_ = 0;
    std::mutex mutex_;
    std::condition_variable job_offered_;
    std::condition_variable job_done_;
    Job job_ = nullptr;
    std::uint64_t offers_ = 0;
    unsigned at_work_ = 0;
};

}  // namespace strand::sim
