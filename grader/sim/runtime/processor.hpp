/// \file
/// What it takes to run blocks on one host thread.
#pragma once

#include <memory>
#include <vector>

#include "grader/sim/runtime/grid.hpp"

namespace strand::sim {

struct Processor {
    FiberPool fibers;
    Fiber host;
    const void* last_user = nullptr;  ///< Stands for a host thread.
    std::vector<std::unique_ptr<Block>> resident;
    std::vector<std::unique_ptr<Block>> spare;
    std::uint64_t blocks_started = 0;
    std::uint64_t exits = 0;
    std::uint64_t last_exit_step = 0;
    unsigned warp = 0;  ///< The running one.
    bool ran_to_end = false;
};

}  // namespace strand::sim
