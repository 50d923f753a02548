/// \file
/// Checks a collective call, as the set of messages that it stands for.
#pragma once

#include <mpi.h>

#include <array>

#include "grader/technologies/mpi/driver/buffer.hpp"
#include "grader/technologies/mpi/driver/requests.hpp"

namespace strand::harness::mpi {

/// One rank's part in the call.
struct Collective {
    /// For a blocking call. While checking it is a barrier, as the standard allows any to be.
    void join(const Origin& call) const;
    /// For a nonblocking call, just before MPI starts it.
    [[nodiscard]] Operation begin(const Origin& call) const;

    MPI_Comm communicator;
    int root = -1;
    MPI_Op operation = MPI_OP_NULL;
    BufferArgument out = {};
    BufferArgument in = {};
    /// Counts and displacements with an entry for each rank, which MPI may read until the end.
    std::array<const int*, 4> lists = {};
};

}  // namespace strand::harness::mpi
