/// \file
/// Measures what counters.hpp lists, in timed cases too.
#pragma once

#include <mpi.h>

namespace strand::harness::mpi {

/// While one lives, the rank's CPU time and memory are not the solution's. They may nest.
class WorkPause {
public:
    WorkPause();
    WorkPause(const WorkPause&) = delete;
    WorkPause& operator=(const WorkPause&) = delete;
    ~WorkPause();
};

/// The solution has returned.
void end_work();

/// Rank `rank` of `communicator` in MPI_COMM_WORLD, or a negative number if there is none.
int world_rank(MPI_Comm communicator, int rank);

/// Counts what this rank sends to rank `to` of `communicator`.
void count_sent(MPI_Comm communicator, int to, int count, MPI_Datatype type);

enum class Direction { to_target, from_target };
void count_one_sided(MPI_Win window, int target, Direction direction, int count, MPI_Datatype type);

/// A persistent send counts each time that it is started.
void remember_send(MPI_Request request, MPI_Comm communicator, int to, int count,
                   MPI_Datatype type);
void count_started(MPI_Request before, MPI_Request after);
void forget_send(MPI_Request request);

}  // namespace strand::harness::mpi
