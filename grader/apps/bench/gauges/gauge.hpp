/// \file
/// Gauges measure the machine itself. Each is a driver with no submission in it, so it is built,
/// started and confined just as the solutions that it is compared with.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

#include "grader/support/stopwatch.hpp"

namespace strand::gauges {

struct Order {
    std::uint64_t bytes = 0;           ///< The size of a buffer to copy.
    std::vector<double> traffic = {};  ///< For the MPI gauge: the counter `mpi.bytes`.

    static auto fields(auto& self) { return std::tie(self.bytes, self.traffic); }
};

struct Reading {
    std::string name;
    double seconds = 0;
    double amount = 0;
    std::string unit = "bytes";

    static auto fields(auto& self) {
        return std::tie(self.name, self.seconds, self.amount, self.unit);
    }
};

using Readings = std::vector<Reading>;

/// The median time of several calls, after one to warm up.
inline double median_seconds(const std::function<void()>& work) {
    work();
    std::vector<double> times(7);
    for (double& seconds : times) {
        const Stopwatch watch;
        work();
        seconds = watch.seconds();
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

}  // namespace strand::gauges
