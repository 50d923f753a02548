/// \file
/// The log that a simulated program writes and `read_log` reads.
///
/// One record a line, its fields separated by tabs. A stack is decimal return addresses separated
/// by spaces, the innermost first.
///
///     fault|note  KIND  MESSAGE  CURE  STACK  ORIGIN-STACK  OTHER-STACK
///     kernel      NAME  LAUNCHES
///     traffic     KERNEL  ADDRESS  CHANNEL  REQUESTS  UNITS  IDEAL-UNITS
///     copied      BYTES-TO-DEVICE  BYTES-TO-HOST
///     trials      STACK
///     failure     MESSAGE
///
/// CHANNEL counts through global loads, global stores, shared loads and shared stores.
/// `trials` is written before the first trials of a program or test case, with their read.
#pragma once

#include <array>
#include <cstdint>

#include "grader/sim/compiler/refusal.hpp"

namespace strand::sim {

/// In the order of `Kind`.
inline constexpr std::array kind_names = {"out-of-bounds", "wrong-memory", "uninitialized",
                                          "race",          "barrier",      "launch",
                                          "leak",          "hang",         "unsupported"};

/// How far a program has got. It keeps this in the file that STRAND_SIM_PROGRESS names.
struct Whereabouts {
    std::uint64_t launch;  ///< The number of the last one.
    std::uint64_t blocks;  ///< 0 once that has ended.
    std::uint64_t block;
    std::array<char, 256> kernel;
};

inline constexpr unsigned channel_count = 4;
inline constexpr std::size_t most_frames = 40;

}  // namespace strand::sim
