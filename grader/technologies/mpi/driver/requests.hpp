/// \file
/// Follows each nonblocking operation from its start to the call that completes it.
#pragma once

#include <mpi.h>

#include <memory>
#include <optional>
#include <vector>

#include "grader/technologies/mpi/driver/loans.hpp"
#include "grader/technologies/mpi/driver/messages.hpp"

namespace strand::harness::mpi {

/// In a timed case it stays empty, and does nothing.
struct Operation {
    /// What MPI must be given in place of `address`, the buffer that it writes.
    [[nodiscard]] void* landing(void* address) const;

    /// Call just before MPI starts it.
    void begin() const;

    /// These pass on the status of the call that has made `request`, and take over the operation.
    int started(int status, const MPI_Request* request);
    int made_persistent(int status, const MPI_Request* request);

    Origin origin;
    std::vector<std::unique_ptr<Loan>> loans = {};
    std::optional<Envelope> send = {};
    std::optional<Envelope> receive = {};
    bool is_active = false;
    bool may_be_freed = false;  ///< It has been cancelled, or has been seen to be complete.
};

/// MPI_Wait for a request that `call` has made for itself, or that the solution gave it.
int wait_for(const Origin& call, MPI_Request* request, MPI_Status* status);

}  // namespace strand::harness::mpi
