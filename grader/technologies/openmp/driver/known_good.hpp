/// \file
/// Runs a parallel loop, as a right solution would.
#pragma once

#include <omp.h>

#include "grader/harness/probe.hpp"

namespace strand::harness {

struct KnownGoodOpenMp : Probe {
    int sum = 0;

    void start() override {
#pragma omp parallel for num_threads(2) reduction(+ : sum)
        for (int i = 0; i < 8; ++i) {
            sum += omp_get_thread_num();
        }
    }
};

inline Registered<KnownGoodOpenMp> known_good_openmp;

}  // namespace strand::harness
