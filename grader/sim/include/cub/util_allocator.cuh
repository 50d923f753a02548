/// @file
/// Stand-in for `cub::CachingDeviceAllocator`. It caches nothing, so a use after free is found.
#pragma once

#include <cuda_runtime.h>

namespace cub {

struct CachingDeviceAllocator {
    explicit CachingDeviceAllocator(auto... /*tuning*/) {}

    cudaError_t DeviceAllocate(void** pointer, size_t bytes, cudaStream_t /*stream*/ = nullptr) {
        return cudaMalloc(pointer, bytes);
    }
    cudaError_t DeviceFree(void* pointer) { return cudaFree(pointer); }
    cudaError_t SetMaxCachedBytes(size_t /*bytes*/) { return cudaSuccess; }
    cudaError_t FreeAllCached() { return cudaSuccess; }
};

}  // namespace cub
