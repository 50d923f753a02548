/// \file
/// Ready-made: hands the drills to the grader. A solution includes this once, and calls none of it.
#pragma once

#include "drill.cuh"

namespace strand::aligner {

// NOLINTNEXTLINE(misc-definitions-in-headers): the driver links to it, and a solution is one file.
DrillReport run_drill(const Drill& drill, const Options& options) {
    return drills::run(drill, options);
}

}  // namespace strand::aligner
