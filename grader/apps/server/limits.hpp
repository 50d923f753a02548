/// \file
/// What the server takes. docs/instructors/server-reference.md states these.
#pragma once

#include <cstddef>

namespace strand::server {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline constexpr std::size_t most_files_sent = 200;
inline constexpr std::size_t longest_path_sent = 200;
inline constexpr std::size_t most_check_bytes = 3 * mebibyte;
inline constexpr std::size_t most_hand_in_bytes = 24 * mebibyte;

/// The line of JSON that comes before the files.
inline constexpr std::size_t most_preamble_bytes = mebibyte / 8;

/// For one person in 24 hours. Checks and hand-ins count apart, so that the one cannot use up the
/// room for the other.
inline constexpr std::size_t daily_check_bytes = 64 * mebibyte;
inline constexpr std::size_t daily_hand_in_bytes = 512 * mebibyte;
inline constexpr std::size_t least_bytes_counted = mebibyte / 16;

}  // namespace strand::server
