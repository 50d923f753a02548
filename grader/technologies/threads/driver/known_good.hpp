/// \file
/// Starts a thread, as a right solution would.
#pragma once

#include <thread>

#include "grader/harness/probe.hpp"

namespace strand::harness {

struct KnownGoodThreads : Probe {
    void start() override {
        std::thread([] {}).join();
    }
};

inline Registered<KnownGoodThreads> known_good_threads;

}  // namespace strand::harness
