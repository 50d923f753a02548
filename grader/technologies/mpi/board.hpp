/// \file
/// What the ranks tell the grader without a message.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace strand::harness {

inline constexpr const char* board_name = "strand.board";

/// What one rank is doing, so that the grader can see a deadlock from outside.
struct RankStatus {
    static constexpr std::int32_t none = INT32_MIN;
    static constexpr std::int32_t any = -1;

    std::uint64_t steps = 0;  ///< Rises on entering and on leaving a call: odd while inside.
    std::uint64_t caller = 0;
    std::int32_t peer = none;
    std::int32_t tag = none;
    std::array<char, 40> call = {};  ///< Empty: the rank has returned from the solution.
};

/// What a rank found in the current case that does not end it.
struct Remark {
    enum class Kind : std::int32_t {
        none,
        note,
        // The rest name a call that leaves an order to chance.
        any_source,
        any_request,
        fence,
    };

    Kind kind = Kind::none;
    std::array<char, 396> text = {};  ///< With places as in a fault's message.
};

/// The values of CaseHeader::schedule. All are runs that the MPI standard allows.
enum class Schedule : std::int32_t { free, lowest_first, highest_first, buffered, one_runs_ahead };

/// The board is a mapped file with a page for each rank. This is how a page starts; the rest is
/// for the other ranks.
struct PageHead {
    RankStatus status;
    std::array<Remark, 12> remarks;
};

inline constexpr std::size_t board_page_bytes = std::size_t{1} << 17;

}  // namespace strand::harness
