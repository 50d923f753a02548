/// \file
/// The simulated cards.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "grader/sim/runtime/regions.hpp"

namespace strand::sim {

struct Device {
    cudaError_t fault = cudaSuccess;  ///< What ended a kernel. No more work is done after it.
    bool is_fault_observed = false;   ///< Once the host has waited for it, every call fails.
    std::uint64_t peers = 0;          ///< A bit for each device whose memory it may use.
    std::size_t allocated_bytes = 0;
    std::array<std::size_t, 7> limits = {
        1024, std::size_t{1} << 20, std::size_t{8} << 20, 2, 2048, 64, 0};
    std::map<Address, std::size_t> shared_limits;  ///< By kernel.
};

inline constexpr int most_devices = 64;
inline constexpr int processor_count = 8;

/// A `__device__` or `__constant__` variable.
struct Variable {
    using Bytes = std::vector<unsigned char>;

    const Region* region;
    Bytes first_value;
    std::map<int, Bytes> saved = {};  ///< By device.
};

struct Devices {
    int count = std::min<std::uint64_t>(setting("STRAND_SIM_DEVICES", 1), most_devices);
    std::size_t memory_bytes = setting("STRAND_SIM_MEMORY_MB", 8192) << 20;  ///< Of each.
    std::array<Device, most_devices> all;
    std::size_t allocated_bytes = 0;  ///< On all together.
    std::vector<Variable> variables;
    int holder_of_variables = 0;  ///< The device whose values they have now.
};

}  // namespace strand::sim
