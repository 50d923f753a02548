/// \file
/// What all functions of the runtime API share: the devices with their memory, and the error
/// state.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "grader/sim/runtime/execution.hpp"

/// The card that the program was compiled for, as in sm_90. `markers.hpp` defines it.
extern "C" const int strand_sim_architecture;

namespace strand::sim {

inline int device_count() {
    return runtime.devices.count;
}
inline std::size_t device_memory_bytes() {
    return runtime.devices.memory_bytes;
}
inline Device& device_numbered(int number) {
    return runtime.devices.all[number];
}

/// The calling host thread's.
inline constinit thread_local int current_device_number = 0;
inline Device& current_device() {
    return device_numbered(current_device_number);
}

/// The host has waited for the device: it sees the device's output, and any fault.
void observe_device();

/// The error that every call now returns, if there is one.
cudaError_t sticky_error();

/// Keeps an error for cudaGetLastError(), and returns it.
cudaError_t remember(cudaError_t error);

/// Forgets every fault and error.
void clear_errors();

inline void refuse_in_device_code() {
    if (on_device()) {
        unsupported("calling the runtime API from device code");
    }
}

/// Thrown by the body of an API function, which then returns `error`.
struct Failure {
    cudaError_t error;
};

inline void require(bool condition, cudaError_t error = cudaErrorInvalidValue) {
    if (!condition) {
        throw Failure{error};
    }
}

inline void require_device(int device) {
    require(device >= 0 && device < device_count(), cudaErrorInvalidDevice);
}

/// Fails with a finding.
[[noreturn]] inline void refuse(const Report& report, cudaError_t error = cudaErrorInvalidValue) {
    submit(report);
    throw Failure{error};
}

/// Stores the answer of an API function.
template <class Value>
void answer(Value* place, const Value& value) {
    require(place != nullptr);
    *place = value;
}

/// The same, where the caller need not ask for it.
template <class Value>
void offer(Value* place, const Value& value) {
    if (place != nullptr) {
        *place = value;
    }
}

/// Runs the body of an API function that works even after a kernel has failed.
cudaError_t attempt(auto body) {
    static_assert(std::is_void_v<decltype(body())>, "a body fails by throwing Failure");
    try {
        body();
        return cudaSuccess;
    } catch (const Failure& failure) {
        return remember(failure.error);
    }
}

/// Runs the body of any other.
cudaError_t api_call(auto body) {
    refuse_in_device_code();
    const RuntimeLock lock;
    const cudaError_t error = sticky_error() != cudaSuccess ? sticky_error() : attempt(body);
    return remember(sticky_error() != cudaSuccess ? sticky_error() : error);
}

/// An API call that has nothing to do in the simulator.
inline cudaError_t succeed() {
    return api_call([] {});
}

/// Reports the live allocations, on one device or on all (-1).
void report_leaks(int device = -1);

/// The same for a test case. What a static variable points to is kept for the next case, and leaks
/// only once that pointer is gone.
void report_leaks_of_case();

/// Frees all that was allocated on a device.
void free_all(int device);

/// Gives `__device__` and `__constant__` variables the current device's values.
void select_variables();

/// Gives the current device's variables their first values again.
void reset_variables();

}  // namespace strand::sim
