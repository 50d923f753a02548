/// \file
/// The CUDA simulator as a way of building and checking a solution.
#pragma once

#include "grader/core/run/monitor.hpp"
#include "grader/sim/results.hpp"

namespace strand::cuda {

/// It stands for a card of sm_`architecture`.
Build simulator_build(int architecture, bool with_thrust);

/// That build for `strand run`: unchecked, on all cores, and showing how far it has got.
Build without_checks(Build simulator);

/// With these, clangd reads CUDA through the simulator's headers, and needs no toolkit.
Arguments editor_flags();

/// What the simulator's results on one run mean for a check, bar the tally.
Findings findings_of(const sim::Results& results);

}  // namespace strand::cuda
