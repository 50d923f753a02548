/// \file
/// Has the ranks meet, as a right solution would.
#pragma once

#include <mpi.h>

#include "grader/harness/fault.hpp"
#include "grader/harness/probe.hpp"

namespace strand::harness {

struct KnownGoodRanks : Probe {
    void start() override {
        if (MPI_Barrier(MPI_COMM_WORLD) != MPI_SUCCESS) {
            fail(Fault::crash, "The ranks cannot reach each other.");
        }
    }
};

inline Registered<KnownGoodRanks> known_good_ranks;

}  // namespace strand::harness
