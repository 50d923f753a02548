/// \file
/// What a judge learns of a solution's OpenMP. Under MPI each has a number for each rank.
#pragma once

#include "grader/harness/counters.hpp"

namespace strand::openmp_counter {

inline constexpr Counter regions = {"openmp.regions"};  ///< Parallel regions that were started.
inline constexpr Counter offered = {"openmp.offered"};  ///< The threads that a region could get.
/// The most threads in one region; 0 if there was none.
inline constexpr Counter largest_team = {"openmp.largest_team"};
inline constexpr Counter tasks = {"openmp.tasks"};  ///< A whole `taskloop` counts as one.
/// How often a thread entered a critical section, set one of OpenMP's locks, or locked a mutex.
inline constexpr Counter locks = {"openmp.locks"};
/// In regions, of each thread of a team. It includes spinning, and timed runs leave it empty.
inline constexpr Counter cpu_seconds = {"openmp.cpu_seconds"};
/// The same without the time at barriers, and so without the tasks that run there. The first
/// thread's includes its time outside regions.
inline constexpr Counter work_seconds = {"openmp.work_seconds"};

}  // namespace strand::openmp_counter
