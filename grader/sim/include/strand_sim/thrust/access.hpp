/// @file
/// How Thrust allocates device memory, and reads and writes single items of it. On the host, each
/// use of a `device_reference` is a copy, as on a GPU.
#pragma once

#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system/detail/bad_alloc.h>

#include <strand_sim/thrust/policy.hpp>
#include <type_traits>

namespace thrust::system::cuda::detail {

inline void* allocate_with(cudaError_t (*allocate)(void**, std::size_t), std::size_t bytes) {
    void* memory = nullptr;
    if (const cudaError_t error = allocate(&memory, bytes); error != cudaSuccess) {
        cudaGetLastError();
        throw system::detail::bad_alloc(cuda_category().message(error));
    }
    return memory;
}

template <class Derived>
void* malloc(execution_policy<Derived>& /*policy*/, std::size_t bytes) {
    return strand::sim::on_device() ? ::malloc(bytes) : allocate_with(cudaMalloc, bytes);
}

template <class Derived, class Pointer>
void free(execution_policy<Derived>& /*policy*/, Pointer memory) {
    if (strand::sim::on_device()) {
        ::free(thrust::raw_pointer_cast(memory));
    } else {
        cudaFree(thrust::raw_pointer_cast(memory));  // The simulator reports a bad pointer itself.
    }
}

inline void copy_bytes(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction,
                       cudaStream_t stream = nullptr) {
    throw_on_error(cudaMemcpyAsync(to, from, bytes, direction, stream), "Thrust's copy failed");
    throw_on_error(cudaStreamSynchronize(stream), "Thrust's copy failed");
}

template <class Pointer>
using Pointee = std::remove_cv_t<
    std::remove_pointer_t<decltype(thrust::raw_pointer_cast(std::declval<Pointer>()))>>;

/// Room for a value whose type need not have a default constructor.
template <class T>
union Vacant {
    T value;

    Vacant() {}   // NOLINT(modernize-use-equals-default): a union's default would be deleted.
    ~Vacant() {}  // NOLINT(modernize-use-equals-default)
};

// The host's halves stay out of line, since a kernel inlines all that it can.

template <class T>
[[gnu::noinline]] T download(const T* item) {
    Vacant<T> copy;
    copy_bytes(__builtin_addressof(copy.value), item, sizeof(T), cudaMemcpyDeviceToHost);
    return copy.value;
}

template <class T, class Pointer>
[[gnu::noinline]] void upload(T* item, Pointer source) {
    if constexpr (std::is_same_v<Pointee<Pointer>, T> && !std::is_pointer_v<Pointer>) {
        copy_bytes(item, source.get(), sizeof(T), cudaMemcpyDefault);
    } else {
        const Pointee<Pointer> original = *source;
        const T converted = original;
        copy_bytes(item, __builtin_addressof(converted), sizeof(T), cudaMemcpyDefault);
    }
}

template <class Derived, class Pointer>
Pointee<Pointer> get_value(execution_policy<Derived>& /*policy*/, Pointer item) {
    if (strand::sim::on_device()) {
        return *thrust::raw_pointer_cast(item);
    }
    return download(thrust::raw_pointer_cast(item));
}

template <class Derived, class To, class From>
void assign_value(execution_policy<Derived>& /*policy*/, To to, From from) {
    if (strand::sim::on_device()) {
        *thrust::raw_pointer_cast(to) = *thrust::raw_pointer_cast(from);
    } else {
        upload(thrust::raw_pointer_cast(to), from);
    }
}

template <class Derived, class A, class B>
void iter_swap(execution_policy<Derived>& policy, A a, B b) {
    const auto old_a = detail::get_value(policy, a);
    detail::assign_value(policy, a, b);
    detail::assign_value(policy, b, __builtin_addressof(old_a));
}

}  // namespace thrust::system::cuda::detail
