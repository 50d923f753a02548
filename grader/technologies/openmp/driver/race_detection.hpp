/// \file
/// What it takes for ThreadSanitizer to be right about OpenMP. In other builds this does nothing.
#pragma once

#include <array>

#include "grader/technologies/openmp/driver/runtime.hpp"

namespace strand::openmp {

/// Ends the program with a race if Archer is not at work, so that no solution is accused of one.
void prove_race_detector();

/// The runtime recycles the blocks of tasks unseen, so two tasks that get one block in turn seem to
/// race on their private objects. This stands in for the block, and keeps those on the heap.
struct MovedTask {
    /// The runtime reads and writes these in a taskloop's block: its bounds, and its reductions.
    std::array<void*, 3> loop_words = {};
    Task original;
    bool is_loop = false;

    /// What to give to the runtime. It refers to this object.
    Task for_runtime();
};

}  // namespace strand::openmp
