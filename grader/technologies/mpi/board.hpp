/// \file
/// What the ranks tell the grader without a message.
#pragma once

#include <array>
#include <cstdint>

namespace strand::harness {

inline constexpr const char* board_name = "strand.board";

/// What one rank is doing. The board, a mapped file, has one for each rank, so that the grader
/// can see a deadlock from outside.
struct RankStatus {
    static constexpr std::int32_t none = INT32_MIN;
    static constexpr std::int32_t any = -1;

    std::uint64_t steps = 0;  ///< Rises on entering and on leaving a call: odd while inside.
    std::uint64_t caller = 0;
    std::int32_t peer = none;
    std::int32_t tag = none;
    std::array<char, 40> call = {};  ///< Empty: the rank has returned from the solution.
};

}  // namespace strand::harness
