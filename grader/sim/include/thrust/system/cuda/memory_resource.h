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
class cuda_memory_resource final : public mr::memory_resource<Pointer> {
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

using memory_resource = detail::cuda_memory_resource<cudaMalloc, cudaFree, pointer<void>>;
using universal_memory_resource =
    detail::cuda_memory_resource<detail::allocate_managed, cudaFree, universal_pointer<void>>;
using universal_host_pinned_memory_resource =
    detail::cuda_memory_resource<cudaMallocHost, cudaFreeHost, universal_pointer<void>>;

}  // namespace thrust::system::cuda
