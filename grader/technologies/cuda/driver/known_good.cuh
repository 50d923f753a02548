/// \file
/// Launches a kernel and reads its answer, as a right solution would.
#pragma once

#include "grader/harness/device.cuh"
#include "grader/harness/probe.hpp"

namespace strand::harness {

static __global__ void write_one(DeviceSpan<int> answer) {
    answer[0] = 1;
}

struct KnownGoodKernel : Probe {
    void start() override {
        DeviceBuffer<int> answer(1);
        write_one<<<1, 1>>>(answer.span());
        check_launch();
        if (answer.to_host().front() != 1) {
            fail(Fault::crash, "A kernel's answer did not come back.");
        }
    }
};

inline Registered<KnownGoodKernel> known_good_kernel;

}  // namespace strand::harness
