/// \file
/// What a judge learns of a solution's threads. Runs under a sanitizer do not measure these.
#pragma once

#include "grader/harness/counters.hpp"

namespace strand::thread_counter {

inline constexpr Counter created = {"threads.created"};
inline constexpr Counter peak = {"threads.peak"};  ///< The most that were not yet joined at once.
inline constexpr Counter unjoined = {"threads.unjoined"};
inline constexpr Counter cpu_seconds = {"threads.cpu_seconds"};  ///< Of each, as they ended.

}  // namespace strand::thread_counter
