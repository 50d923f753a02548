// The API of devices. Apart from its shared memory, a simulated one has the limits of sm_90.

#include <cstdio>

#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/shared_memory.hpp"
#include "grader/sim/runtime/streams.hpp"

namespace strand::sim {
namespace {

cudaDeviceProp properties_of(int device) {
    require_device(device);
    cudaDeviceProp properties{};
    std::snprintf(properties.name, sizeof properties.name, "Strand simulator");
    properties.totalGlobalMem = device_memory_bytes();
    properties.sharedMemPerBlock = default_shared_limit;
    properties.sharedMemPerBlockOptin = highest_shared_limit();
    properties.reservedSharedMemPerBlock = 1024;
    properties.sharedMemPerMultiprocessor = highest_shared_limit() + 1024;
    properties.totalConstMem = 65536;
    properties.memPitch = INT32_MAX;
    properties.textureAlignment = 512;
    properties.regsPerBlock = properties.regsPerMultiprocessor = 65536;
    properties.warpSize = 32;
    properties.maxThreadsPerBlock = properties.maxThreadsDim[0] = properties.maxThreadsDim[1] =
        1024;
    properties.maxThreadsDim[2] = 64;
    properties.maxGridSize[0] = INT32_MAX;
    properties.maxGridSize[1] = properties.maxGridSize[2] = 65535;
    properties.maxThreadsPerMultiProcessor = 2048;
    properties.maxBlocksPerMultiProcessor = 32;
    properties.major = strand_sim_architecture / 10;
    properties.minor = strand_sim_architecture % 10;
    properties.multiProcessorCount = observer != nullptr ? observer->processors() : processor_count;
    properties.pciBusID = device;
    properties.asyncEngineCount = 3;
    properties.memoryBusWidth = 5120;
    properties.l2CacheSize = 50 << 20;
    properties.canMapHostMemory = properties.concurrentKernels = properties.unifiedAddressing =
        properties.streamPrioritiesSupported = properties.managedMemory =
            properties.concurrentManagedAccess = properties.cooperativeLaunch =
                properties.memoryPoolsSupported = 1;
    properties.globalL1CacheSupported = properties.localL1CacheSupported =
        properties.computePreemptionSupported = properties.hostRegisterSupported = 1;
    return properties;
}

std::int64_t attribute_of(const cudaDeviceProp& device, cudaDeviceAttr attribute) {
    constexpr int clock_kilohertz = 1'000'000;
    switch (attribute) {
#define STRAND_SIM_ATTRIBUTE(name, number, value) \
    case name:                                    \
        return value;
#include <strand_sim/attributes.inc>  // NOLINT(bugprone-branch-clone): a table repeats values
#undef STRAND_SIM_ATTRIBUTE
    }
    throw Failure{cudaErrorInvalidValue};
}

cudaError_t set_peer_access(int peer, bool enabled) {
    return api_call([&] {
        require_device(peer);
        require(peer != current_device_number, cudaErrorPeerAccessUnsupported);
        std::uint64_t& peers = current_device().peers;
        require(((peers >> peer & 1) != 0) != enabled,
                enabled ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled);
        peers ^= std::uint64_t{1} << peer;
    });
}

std::size_t& device_limit(cudaLimit limit) {
    auto& limits = current_device().limits;
    require(limit < limits.size(), cudaErrorUnsupportedLimit);
    return limits[limit];
}

}  // namespace
}  // namespace strand::sim

using namespace strand::sim;

cudaError_t cudaGetDeviceCount(int* count) {
    return attempt([&] {
        offer(count, device_count());
        require(device_count() > 0, cudaErrorNoDevice);
        require(count != nullptr);
    });
}

cudaError_t cudaGetDevice(int* device) {
    return attempt([&] {
        require(device_count() > 0, cudaErrorNoDevice);
        answer(device, current_device_number);
    });
}

cudaError_t cudaSetDevice(int device) {
    return attempt([&] {
        require(device_count() > 0, cudaErrorNoDevice);
        require_device(device);
        current_device_number = device;
    });
}

cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) {
    return succeed();
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return api_call([&] { answer(properties, properties_of(device)); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return api_call([&] { answer<int>(value, attribute_of(properties_of(device), attribute)); });
}

cudaError_t cudaDeviceSynchronize() {
    return api_call([] { finish_device(current_device_number); });
}

cudaError_t cudaDeviceReset() {
    const RuntimeLock lock;
    const int device = current_device_number;
    finish_device(device);
    report_leaks(device);
    free_all(device);
    reset_variables();
    current_device() = {};
    cudaGetLastError();
    return succeed();
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return api_call([&] { device_limit(limit) = value; });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return api_call([&] { answer(value, device_limit(limit)); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) {
    return succeed();
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
    return api_call([&] {
        require_device(device);
        require_device(peer);
        answer(can_access, device != peer ? 1 : 0);
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    return flags != 0 ? remember(cudaErrorInvalidValue) : set_peer_access(peer, true);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return set_peer_access(peer, false);
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return attempt([&] { answer(version, CUDART_VERSION); });
}

cudaError_t cudaProfilerStart() {
    return succeed();
}

cudaError_t cudaProfilerStop() {
    return succeed();
}
