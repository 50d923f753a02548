/// \file
/// What a judge learns of a solution's messages.
#pragma once

#include "grader/harness/counters.hpp"

namespace strand::mpi_counter {

/// Entry `from * ranks + to`: the bytes that one rank handed to another.
inline constexpr Counter bytes = {"mpi.bytes"};
/// For each rank, the CPU time that its main thread spent outside MPI calls. After 2,000 calls
/// the clock is no longer read, and all the rest counts.
inline constexpr Counter work_seconds = {"mpi.work_seconds"};

}  // namespace strand::mpi_counter
