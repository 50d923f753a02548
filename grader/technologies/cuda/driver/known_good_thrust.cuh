/// \file
/// Calls Thrust, as a right solution would.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include "grader/harness/fault.hpp"
#include "grader/harness/probe.hpp"

namespace strand::harness {

struct KnownGoodThrust : Probe {
    void start() override {
        const thrust::device_vector<int> ones(2, 1);
        if (thrust::reduce(ones.begin(), ones.end()) != 2) {
            fail(Fault::crash, "Thrust's answer did not come back.");
        }
    }
};

inline Registered<KnownGoodThrust> known_good_thrust;

}  // namespace strand::harness
