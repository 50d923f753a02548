/// \file
/// What the simulator counts of a kernel's use of memory.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace strand::sim {

/// Memory traffic, in the terms of Nsight Compute. A request is one instruction of one warp.
struct Traffic {
    std::uint64_t requests = 0;
    std::uint64_t units = 0;        ///< 32-byte sectors of global memory, or shared wavefronts.
    std::uint64_t ideal_units = 0;  ///< What the same bytes would take if laid out perfectly.

    [[nodiscard]] std::uint64_t waste() const {
        return units > ideal_units ? units - ideal_units : 0;
    }

    /// Whether a better layout is worth a student's time: it would save a third or more.
    [[nodiscard]] bool is_wasteful() const {
        return requests > 0 && waste() > 0 && 2 * units >= 3 * ideal_units;
    }

    Traffic& operator+=(const Traffic& more) {
        requests += more.requests;
        units += more.units;
        ideal_units += more.ideal_units;
        return *this;
    }
};

struct Costs {
    Traffic global_loads;
    Traffic global_stores;
    Traffic shared_loads;
    Traffic shared_stores;

    [[nodiscard]] std::uint64_t sectors() const { return global_loads.units + global_stores.units; }

    [[nodiscard]] std::uint64_t global_requests() const {
        return global_loads.requests + global_stores.requests;
    }

    [[nodiscard]] std::uint64_t wavefronts() const {
        return shared_loads.units + shared_stores.units;
    }

    [[nodiscard]] std::uint64_t bank_conflicts() const {
        return shared_loads.waste() + shared_stores.waste();
    }

    /// Sectors and wavefronts that a perfect layout would save.
    [[nodiscard]] std::uint64_t waste() const {
        return global_loads.waste() + global_stores.waste() + bank_conflicts();
    }

    Costs& operator+=(const Costs& more) {
        global_loads += more.global_loads;
        global_stores += more.global_stores;
        shared_loads += more.shared_loads;
        shared_stores += more.shared_stores;
        return *this;
    }
};

/// The members of Costs, by their names in stored files and in the order of the log's channels.
inline constexpr std::array<std::pair<const char*, Traffic Costs::*>, 4> kinds_of_traffic = {{
    {"global_loads", &Costs::global_loads},
    {"global_stores", &Costs::global_stores},
    {"shared_loads", &Costs::shared_loads},
    {"shared_stores", &Costs::shared_stores},
}};

/// The sum over all launches of one kernel.
struct KernelCosts {
    std::string name;
    std::uint64_t launches = 0;
    Costs costs;
};

/// All `kernels` as one, without a name.
inline KernelCosts total_of(const std::vector<KernelCosts>& kernels) {
    KernelCosts total;
    for (const KernelCosts& kernel : kernels) {
        total.launches += kernel.launches;
        total.costs += kernel.costs;
    }
    return total;
}

}  // namespace strand::sim
