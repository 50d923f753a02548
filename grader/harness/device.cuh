/// \file
/// Checked CUDA calls and device memory that frees itself, for drivers and solutions alike.
#pragma once

#include <cuda_runtime.h>

#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "grader/harness/fault.hpp"

namespace strand {

/// Ends the case if a CUDA call failed. The report names the line of the call.
inline void check_cuda(cudaError_t status) {
    if (status != cudaSuccess) {
        const bool bad_access =
            status == cudaErrorIllegalAddress || status == cudaErrorMisalignedAddress;
        fail(bad_access ? Fault::memory_error : Fault::crash,
             std::string("CUDA reported ") + cudaGetErrorName(status) + ": " +
                 cudaGetErrorString(status) +
                 ". A kernel's fault shows at the next call after it.");
    }
}

/// Call after a launch: one with a bad configuration otherwise fails in silence.
inline void check_launch() {
    check_cuda(cudaGetLastError());
}

namespace harness {

/// For destructors. A static object outlives the runtime, which has then freed everything already.
inline void check_release(cudaError_t status) {
    check_cuda(status == cudaErrorCudartUnloading ? cudaSuccess : status);
}

}  // namespace harness

/// How many groups of `size` it takes to cover `count` things.
__host__ __device__ constexpr std::size_t divide_up(std::size_t count, std::size_t size) {
    return (count + size - 1) / size;
}

/// A view of device memory that owns nothing. Pass it to kernels by value.
template <class T>
struct DeviceSpan {
    T* data = nullptr;
    std::size_t size = 0;

    __host__ __device__ T& operator[](std::size_t index) const { return data[index]; }

    __host__ __device__ DeviceSpan subspan(std::size_t first, std::size_t count) const {
        return {data + first, count};
    }

    /// A view that may write is also one that may read.
    template <std::same_as<const T> Const>
    __host__ __device__ operator DeviceSpan<Const>() const {
        return {data, size};
    }
};

/// Copies `host` to the start of `device`.
template <class T>
void copy_to_device(DeviceSpan<T> device, std::type_identity_t<std::span<const T>> host) {
    if (!host.empty()) {
        check_cuda(cudaMemcpy(device.data, host.data(), host.size_bytes(), cudaMemcpyHostToDevice));
    }
}

/// Fills `host` from the start of `device`.
template <class T>
void copy_to_host(std::span<std::remove_const_t<T>> host, DeviceSpan<T> device) {
    if (!host.empty()) {
        check_cuda(cudaMemcpy(host.data(), device.data, host.size_bytes(), cudaMemcpyDeviceToHost));
    }
}

/// Sets every byte of `device` to `value`.
template <class T>
void fill_bytes(DeviceSpan<T> device, int value) {
    if (device.size > 0) {
        check_cuda(cudaMemsetAsync(device.data, value, device.size * sizeof(T)));
    }
}

/// Fills an output with a pattern, so that what a solution leaves unwritten is never right by luck.
template <class T>
void poison(DeviceSpan<T> device) {
    fill_bytes(device, 0xA5);
}

/// Owns an array in device memory.
template <class T>
class DeviceBuffer {
public:
    DeviceBuffer() = default;

    /// Allocates `size` elements and leaves them uninitialised.
    explicit DeviceBuffer(std::size_t size) : size_(size) {
        if (size > 0) {
            check_cuda(cudaMalloc(&data_, size * sizeof(T)));
        }
    }

    /// Allocates a copy of `host`.
    explicit DeviceBuffer(std::span<const T> host) : DeviceBuffer(host.size()) {
        copy_to_device(span(), host);
    }

    DeviceBuffer(DeviceBuffer&& other) noexcept
        : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}

    DeviceBuffer& operator=(DeviceBuffer other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        return *this;
    }

    ~DeviceBuffer() { harness::check_release(data_ != nullptr ? cudaFree(data_) : cudaSuccess); }

    [[nodiscard]] T* data() { return data_; }
    [[nodiscard]] const T* data() const { return data_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] DeviceSpan<T> span() { return {data_, size_}; }
    [[nodiscard]] DeviceSpan<const T> span() const { return {data_, size_}; }

    [[nodiscard]] std::vector<T> to_host() const {
        std::vector<T> host(size_);
        copy_to_host(host, span());
        return host;
    }

private:
    T* data_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace strand
