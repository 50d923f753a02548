/// @file
/// Where Thrust's containers get device, managed and pinned memory.
#pragma once

#include <thrust/mr/memory_resource.h>
#include <thrust/system/cuda/pointer.h>

#include <strand_sim/thrust/access.hpp>

namespace thrust::system::cuda {
namespace detail {

inline cudaError_t allocate_managed(void** memory, std::size_t bytes) {
    return cudaMallocManaged(memory, bytes);
}

template <cudaError_t (*Allocate)(void**, std::size_t), cudaError_t (*Free)(void*), class Pointer>
class Resource final : public mr::memory_resource<Pointer> {
public:
    Pointer do_allocate(std::size_t bytes, std::size_t /*alignment*/ = 0) override {
        return Pointer(allocate_with(Allocate, bytes));
    }

    /// Runs in destructors, so it cannot throw; the simulator reports a bad pointer itself.
    void do_deallocate(Pointer memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
        Free(memory.get());
    }
};

}  // namespace detail

using memory_resource = detail::Resource<cudaMalloc, cudaFree, pointer<void>>;
using universal_memory_resource =
    detail::Resource<detail::allocate_managed, cudaFree, universal_pointer<void>>;
using universal_host_pinned_memory_resource =
    detail::Resource<cudaMallocHost, cudaFreeHost, universal_pointer<void>>;

}  // namespace thrust::system::cuda
