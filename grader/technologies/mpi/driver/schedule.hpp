/// \file
/// Forces the orders that MPI leaves to chance. It only ever delays a rank, or picks one of the
/// messages that a receive could take, so a right solution is right under every schedule.
#pragma once

#include <mpi.h>

#include <functional>
#include <optional>
#include <vector>

#include "grader/technologies/mpi/driver/call.hpp"

namespace strand::harness::mpi {

/// Whether a standard send waits for its receive, as the standard allows. A deadlock that only
/// large messages would show then shows on the smallest case.
bool sends_wait();

/// Whether this run of the case is in a forced order.
bool is_forced();

/// Polls until `is_done`, and so lets the other ranks see that this one waits.
void poll_until(const std::function<bool()>& is_done);

/// A barrier that waits in that way.
void meet_in(MPI_Comm communicator);

bool has_message(MPI_Comm communicator, int source, int tag);

/// Whether `call` could take a message from several ranks. If so, the grader is told.
bool is_wildcard(const Origin& call, MPI_Comm communicator, int source);

enum class Patience { waits_for_one, takes_what_comes };

/// The source that a receive or a probe should name in place of `source`.
int steer_source(const Origin& call, MPI_Comm communicator, int source, int tag, Patience patience);

/// Which of some unfinished requests to complete, by its index. Nothing if none is ready.
std::optional<int> steer_completion(const Origin& call, std::vector<int> indices,
                                    const std::function<bool(int)>& is_ready);

/// Holds a send back until it is its turn, if its receiver has posted a receive from any rank.
void steer_send(MPI_Comm communicator, int to);

/// Lets the ranks into the epoch that a fence has opened one after the other.
void steer_epoch();

}  // namespace strand::harness::mpi
