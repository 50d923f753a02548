/// \file
/// What a judge learns of a solution's use of the device. Only `peak_bytes` is measured on a GPU;
/// the rest comes from the simulator, which runs the small cases there too.
#pragma once

#include "grader/harness/counters.hpp"

namespace strand::cuda_counter {

inline constexpr Counter launches = {"cuda.launches"};
inline constexpr Counter threads = {"cuda.threads"};                ///< Of all launches.
inline constexpr Counter largest_launch = {"cuda.largest_launch"};  ///< In threads.
inline constexpr Counter bytes_read = {"cuda.bytes_read"};          ///< By kernels.
inline constexpr Counter bytes_written = {"cuda.bytes_written"};
inline constexpr Counter bytes_to_device = {"cuda.bytes_to_device"};
inline constexpr Counter bytes_to_host = {"cuda.bytes_to_host"};
inline constexpr Counter devices = {"cuda.devices"};  ///< A bit for each that was used.
inline constexpr Counter peak_bytes = {"cuda.peak_bytes"};

}  // namespace strand::cuda_counter
