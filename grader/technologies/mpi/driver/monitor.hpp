/// \file
/// What the profiling layer knows of a solution's MPI calls.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "grader/harness/probe.hpp"
#include "grader/technologies/mpi/board.hpp"

namespace strand::harness {

/// Ends the case if one of the harness's own MPI calls failed.
void check_mpi(int status);

int rank_in(MPI_Comm communicator);
int size_of(MPI_Comm communicator);
double bytes_of(int count, MPI_Datatype type);

/// Shows on the board, for as long as it lives, that this rank is inside a call.
class Call {
public:
    /// The defaults are evaluated in the wrapper, so they give its name and its caller.
    explicit Call(int peer = RankStatus::none, int tag = RankStatus::none,
                  std::string_view name = __builtin_FUNCTION(),
                  const void* caller = __builtin_return_address(0));
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    /// Checks that all ranks of `communicator` make the same collective call. This also makes it
    /// a barrier, as the standard allows any collective to be. Negative values are not compared.
    void agree(MPI_Comm communicator, int root = -1, double bytes = -1,
               MPI_Op operation = MPI_OP_NULL) const;

    /// Passes on the status of a call that has started `request`.
    int started(int status, const MPI_Request* request) const;

private:
    RankStatus status_;
};

/// Notes which of some requests a Wait or Test call completes while this lives.
class Completions {
public:
    Completions(MPI_Request* requests, int count);
    Completions(const Completions&) = delete;
    Completions& operator=(const Completions&) = delete;
    ~Completions();

private:
    std::span<MPI_Request> requests_;
    std::vector<MPI_Request> before_;
};

/// Whether calls are checked and counted. In timed cases they only show on the board.
bool checking();

/// Counts bytes that this rank sends to rank `to` of `communicator`.
void count_sent(MPI_Comm communicator, int to, double bytes);

/// Counts what this rank sends to every rank of `communicator`.
void count_sent_to_all(MPI_Comm communicator, double bytes);
void count_sent_to_all(MPI_Comm communicator, const int* counts, MPI_Datatype type);

enum class Direction { to_target, from_target };
void count_one_sided(MPI_Win window, int target, Direction direction, double bytes);

/// Maps this rank's place on the board. Call once, after MPI_Init.
void open_board();

}  // namespace strand::harness
