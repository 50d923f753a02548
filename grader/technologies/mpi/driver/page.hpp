/// \file
/// The board as the ranks see it. Through it they learn of each other's calls with no message of
/// the checker's own, which could change what the solution's messages do.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "grader/technologies/mpi/board.hpp"
#include "grader/technologies/mpi/driver/call.hpp"
#include "grader/technologies/mpi/driver/signature.hpp"

namespace strand::harness::mpi {

/// One rank's side of a message or of a collective call.
struct Notice {
    /// What the other side looks it up by.
    struct Key {
        std::uint64_t communicator = 0;
        std::uint64_t number = 0;  ///< Counts the messages with this peer and tag, or collectives.
        int peer = 0;
        int topic = 0;  ///< A message's tag. Collectives have negative ones.

        bool operator==(const Key&) const = default;
    };

    Key key;
    Origin origin;
    Signature signature = {};
    int root = 0;
    int operation = 0;
};

/// Only its own rank writes to a page.
class Page : public PageHead {
public:
    void count_move() { moves.store(moves + 1, std::memory_order_release); }
    void count_idle_poll() { idle_polls.store(idle_polls + 1, std::memory_order_release); }

    /// Of two ranks that each post and then look, at least one finds the other's notice.
    void post(const Notice& notice);
    /// Nothing if it has not been posted yet, or too long ago.
    [[nodiscard]] std::optional<Notice> find(const Notice::Key& key) const;

    std::atomic<std::uint64_t> moves = 0;       ///< Rises whenever the rank gets further.
    std::atomic<std::uint64_t> idle_polls = 0;  ///< Rises while it waits for another.
    std::atomic<int> open_wildcards = 0;        ///< Unfinished receives from MPI_ANY_SOURCE.
    std::atomic<int> ticket = 0;                ///< While it waits for its turn; lower goes first.

private:
    std::atomic<std::uint64_t> posted_ = 0;
    std::array<Notice, 384> latest_;
};

/// Maps the board. Call once, after MPI_Init. Ranks on other nodes have none.
void open_board();

Page& own_page();

/// By rank in MPI_COMM_WORLD. Null if this rank has no board.
const Page* page_of(int rank);

}  // namespace strand::harness::mpi
