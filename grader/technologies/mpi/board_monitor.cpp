#include "grader/technologies/mpi/board_monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>

namespace strand::mpi {
namespace {

std::string describe(const harness::RankStatus& status, const Symbolizer& symbolizer) {
    using harness::RankStatus;
    const std::string call(status.call.data(), ::strnlen(status.call.data(), status.call.size()));
    if (call.empty()) {
        return "has returned from the solution";
    }
    const auto number = [](std::int32_t value) {
        return value == RankStatus::any ? "any" : std::to_string(value);
    };
    const std::string place = locate_in_submission(fmt::format("{:x}", status.caller), symbolizer);
    return "waits in " + printable(call) +
           (status.peer == RankStatus::none
                ? ""
                : fmt::format(" (rank {}, tag {})", number(status.peer), number(status.tag))) +
           (place.empty() ? "" : " at " + printable(place));
}

Diagnosis diagnose_stuck_ranks(std::span<const harness::RankStatus> board,
                               const Symbolizer& symbolizer) {
    constexpr std::size_t most_shown = 16;
    std::string message = "Every rank waits for another:\n";
    for (std::size_t rank = 0; rank < std::min(board.size(), most_shown); ++rank) {
        message += fmt::format("  rank {} {}\n", rank, describe(board[rank], symbolizer));
    }
    if (message.find("MPI_Send ") != std::string::npos) {
        message +=
            "MPI_Send may wait until its message is received, and here it always does: a "
            "solution must not rely on send buffering.\n";
    }
    return {Verdict::deadlock, message +
                                   "Match every send with a receive of the same tag, in an "
                                   "order that lets one of them finish first."};
}

}  // namespace

BoardMonitor::BoardMonitor(const fs::path& folder, int ranks)
    : file_(open_file(folder / harness::board_name, O_RDWR | O_CREAT)), last_seen_(ranks) {
    checked(::ftruncate(file_.get(), ranks * static_cast<off_t>(sizeof(harness::RankStatus))),
            "size the ranks' board");
    fs::permissions(folder / harness::board_name, fs::perms::all);
}

Motion BoardMonitor::motion() {
    std::vector<harness::RankStatus> board(last_seen_.size());
    checked(::pread(file_.get(), board.data(), board.size() * sizeof board[0], 0),
            "read the board");
    const bool all_still_inside =
        std::ranges::equal(board, last_seen_, [](const auto& now, const auto& before) {
            return now.steps == before.steps && now.steps % 2 == 1;
        });
    last_seen_ = board;
    return all_still_inside ? Motion::spinning : Motion::moving;
}

Findings BoardMonitor::examine(const Aftermath& aftermath) {
    return aftermath.is_stuck ? Findings{diagnose_stuck_ranks(last_seen_, aftermath.symbolizer)}
                              : Findings();
}

std::string_view BoardMonitor::own_output(const Aftermath& aftermath) const {
    const std::string mpiruns_rule(60, '-');
    return aftermath.ended_early ? lines_before(aftermath.output, mpiruns_rule) : aftermath.output;
}

}  // namespace strand::mpi
