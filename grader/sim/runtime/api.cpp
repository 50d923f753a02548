#include "grader/sim/runtime/api.hpp"

#include <utility>

#include "grader/sim/runtime/execution.hpp"

namespace strand::sim {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

/// The name of an error, and its text.
std::pair<const char*, const char*> words_for(cudaError_t error) {
    switch (error) {
#define STRAND_SIM_ERROR(name, number, text) \
    case name:                               \
        return {#name, text};
#include <strand_sim/errors.inc>
#undef STRAND_SIM_ERROR
    }
    return {"unrecognized error code", "unrecognized error code"};
}

}  // namespace

void observe_device() {
    flush_device_output();
    current_device().is_fault_observed = current_device().fault != cudaSuccess;
}

cudaError_t sticky_error() {
    if (device_count() == 0) {
        return cudaErrorNoDevice;
    }
    return current_device().is_fault_observed ? current_device().fault : cudaSuccess;
}

cudaError_t remember(cudaError_t error) {
    if (error != cudaSuccess) {
        last_error = error;
    }
    return error;
}

void clear_errors() {
    for (Device& device : runtime.devices.all) {
        device.fault = cudaSuccess;
        device.is_fault_observed = false;
    }
    last_error = cudaSuccess;
}

}  // namespace strand::sim

using namespace strand::sim;

cudaError_t cudaPeekAtLastError() {
    refuse_in_device_code();
    return last_error;
}

cudaError_t cudaGetLastError() {
    const cudaError_t error = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return error;
}

const char* cudaGetErrorName(cudaError_t error) {
    return words_for(error).first;
}

const char* cudaGetErrorString(cudaError_t error) {
    return words_for(error).second;
}
