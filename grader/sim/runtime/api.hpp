/// \file
/// What all functions of the runtime API share: the lock, the devices and the error state.
#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstdint>
#include <map>
#include <mutex>

#include "grader/sim/runtime/findings.hpp"
#include "grader/sim/runtime/lasting.hpp"

/// The card that the program was compiled for, as in sm_90. `markers.hpp` defines it.
extern "C" const int strand_sim_architecture;

namespace strand::sim {

/// Host threads take turns in the simulator. The holder may take it again.
struct RuntimeLock : std::lock_guard<std::recursive_mutex> {
    RuntimeLock() : lock_guard(lasting<std::recursive_mutex>()) {}
};

struct Device {
    cudaError_t fault = cudaSuccess;  ///< What ended a kernel. No more work is done after it.
    bool is_fault_observed = false;   ///< Once the host has waited for it, every call fails.
    std::uint64_t peers = 0;          ///< A bit for each device whose memory it may use.
    std::size_t allocated_bytes = 0;
    std::array<std::size_t, 3> limits = {1024, std::size_t{1} << 20, std::size_t{8} << 20};
    std::map<Address, std::size_t> shared_limits;  ///< By kernel.
};

inline constexpr int most_devices = 64;
inline constexpr int processor_count = 8;

int device_count();
std::size_t device_memory_bytes();
Device& device_numbered(int number);

/// The calling host thread's.
int& current_device_number();
Device& current_device();

/// The host has waited for the device: it sees the device's output, and any fault.
void observe_device();

/// The error that every call now returns, if there is one.
cudaError_t sticky_error();

/// Keeps an error for cudaGetLastError(), and returns it.
cudaError_t remember(cudaError_t error);

void refuse_in_device_code();

/// Runs the body of an API function.
template <class Body>
cudaError_t api_call(Body body) {
    refuse_in_device_code();
    const RuntimeLock lock;
    const cudaError_t error = sticky_error() != cudaSuccess ? sticky_error() : body();
    return remember(sticky_error() != cudaSuccess ? sticky_error() : error);
}

/// An API call that has nothing to do in the simulator.
inline cudaError_t succeed() {
    return api_call([] { return cudaSuccess; });
}

inline bool device_exists(int device) {
    return device >= 0 && device < device_count();
}

/// An API call about one device.
template <class Body>
cudaError_t with_device(int device, Body body) {
    return api_call([&] { return device_exists(device) ? body() : cudaErrorInvalidDevice; });
}

/// Stores the answer of an API function.
template <class Value>
cudaError_t answer(Value* place, const Value& value) {
    if (place == nullptr) {
        return cudaErrorInvalidValue;
    }
    *place = value;
    return cudaSuccess;
}

/// Forgets every fault and error.
void clear_errors();

}  // namespace strand::sim
