#include "grader/technologies/mpi/board_monitor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <set>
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

/// A send and a receive that would match, were it not for their tags.
std::optional<std::string> find_other_tags(std::span<const harness::RankStatus> board) {
    const auto is_in = [](const harness::RankStatus& status, const char* call) {
        return std::strncmp(status.call.data(), call, status.call.size()) == 0;
    };
    for (int from = 0; from < std::ssize(board); ++from) {
        const int to = board[from].peer;
        if (is_in(board[from], "MPI_Send") && to >= 0 && to < std::ssize(board) &&
            is_in(board[to], "MPI_Recv") && board[to].peer == from && board[to].tag >= 0 &&
            board[to].tag != board[from].tag) {
            return fmt::format(
                "The tags of ranks {} and {} differ. If a later receive is meant for this message, "
                "the solution relies on send buffering, which MPI does not promise.\n",
                from, to);
        }
    }
    return std::nullopt;
}

/// `calls` are those that left an order to chance, by the kind of their remark.
Freedom describe_freedom(const std::map<harness::Remark::Kind, std::set<std::string>>& calls,
                         bool is_stuck) {
    using Kind = harness::Remark::Kind;
    const std::map<Kind, std::pair<const char*, const char*>> wording = {
        {Kind::any_source,
         {"takes whichever message comes first (MPI_ANY_SOURCE)",
          "Name the source, or let status.MPI_SOURCE say whose data it is, and give each kind of "
          "message its own tag."}},
        {Kind::any_request,
         {"completes whichever request is ready", "Use the index that the call returns."}},
        {Kind::fence,
         {"may take effect at any time between two fences",
          "Between two fences, no other rank, not even the window's owner, may touch what one "
          "rank writes."}}};
    std::vector<std::string> causes;
    std::vector<std::string> advice;
    for (const auto& [kind, places] : calls) {
        causes.push_back(fmt::format("{} {}", fmt::join(places, " or "), wording.at(kind).first));
        advice.emplace_back(wording.at(kind).second);
    }
    // In the order of harness::Schedule. Buffering would hide a deadlock, and not explain it.
    std::vector<std::string> schedules = {"when lower ranks go first",
                                          "when higher ranks go first"};
    if (calls.contains(Kind::any_source) && !is_stuck) {
        schedules.insert(schedules.end(), {"when sends are buffered and the ranks take turns",
                                           "when sends are buffered and one rank runs ahead"});
    }
    return {fmt::to_string(fmt::join(causes, "; ")), fmt::to_string(fmt::join(advice, " ")),
            schedules};
}

Diagnosis diagnose_stuck_ranks(std::span<const harness::RankStatus> board,
                               const Symbolizer& symbolizer) {
    constexpr std::size_t most_shown = 16;
    std::string message = "Every rank waits for another:\n";
    for (std::size_t rank = 0; rank < std::min(board.size(), most_shown); ++rank) {
        message += fmt::format("  rank {} {}\n", rank, describe(board[rank], symbolizer));
    }
    if (const std::optional<std::string> clash = find_other_tags(board)) {
        message += *clash;
    } else if (message.find("MPI_Send ") != std::string::npos) {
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
    checked(::ftruncate(file_.get(), ranks * static_cast<off_t>(harness::board_page_bytes)),
            "size the ranks' board");
    fs::permissions(folder / harness::board_name, fs::perms::all);
}

template <class Part>
std::vector<Part> BoardMonitor::read_pages() const {
    std::vector<Part> parts(last_seen_.size());
    for (std::size_t rank = 0; rank < parts.size(); ++rank) {
        checked(::pread(file_.get(), &parts[rank], sizeof(Part),
                        static_cast<off_t>(rank * harness::board_page_bytes)),
                "read the board");
    }
    return parts;
}

const std::string& BoardMonitor::words_of(const harness::Remark& remark,
                                          const Symbolizer& symbolizer) {
    const std::string raw(remark.text.data(), ::strnlen(remark.text.data(), remark.text.size()));
    const auto [entry, is_new] = with_places_.try_emplace(raw);
    if (is_new) {
        entry->second = printable(name_places(raw, symbolizer));
    }
    return entry->second;
}

Motion BoardMonitor::motion() {
    const auto board = read_pages<harness::RankStatus>();
    const bool all_still_inside =
        std::ranges::equal(board, last_seen_, [](const auto& now, const auto& before) {
            return now.steps == before.steps && now.steps % 2 == 1;
        });
    last_seen_ = board;
    return all_still_inside ? Motion::spinning : Motion::moving;
}

Findings BoardMonitor::examine(const Aftermath& aftermath) {
    using Kind = harness::Remark::Kind;
    Findings found;
    if (aftermath.is_stuck) {
        found.fault = diagnose_stuck_ranks(last_seen_, aftermath.symbolizer);
    }
    std::map<Kind, std::set<std::string>> open_orders;
    for (const harness::PageHead& page : read_pages<harness::PageHead>()) {
        for (const harness::Remark& remark : page.remarks) {
            if (remark.kind == Kind::note) {
                const std::string& words = words_of(remark, aftermath.symbolizer);
                found.notes.emplace_back(words, words);
            } else if (remark.kind > Kind::note && remark.kind <= Kind::fence) {
                open_orders[remark.kind].insert(words_of(remark, aftermath.symbolizer));
            }
        }
    }
    if (!open_orders.empty()) {
        found.freedom = describe_freedom(open_orders, aftermath.is_stuck);
    }
    return found;
}

std::string_view BoardMonitor::own_output(const Aftermath& aftermath) const {
    const std::string mpiruns_rule(60, '-');
    return aftermath.ended_early ? lines_before(aftermath.output, mpiruns_rule) : aftermath.output;
}

}  // namespace strand::mpi
