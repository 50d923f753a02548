/// \file
/// What a judge learns of a solution's messages. Timed runs do not measure it.
#pragma once

#include "grader/harness/counters.hpp"

namespace strand::mpi_counter {

/// Entry `from * ranks + to`: the bytes that one rank handed to another.
inline constexpr Counter bytes = {"mpi.bytes"};

}  // namespace strand::mpi_counter
