/// @file
/// Thrust's allocators for device, managed and pinned memory.
#pragma once

#include <thrust/memory.h>
#include <thrust/mr/allocator.h>
#include <thrust/system/cuda/memory_resource.h>

namespace thrust::system::cuda {

template <class T>
using allocator = mr::stateless_resource_allocator<T, memory_resource>;

template <class T>
using universal_allocator = mr::stateless_resource_allocator<T, universal_memory_resource>;

template <class T>
using universal_host_pinned_allocator =
    mr::stateless_resource_allocator<T, universal_host_pinned_memory_resource>;

inline pointer<void> malloc(std::size_t bytes) {
    return memory_resource().do_allocate(bytes);
}

template <class T>
pointer<T> malloc(std::size_t count) {
    return pointer<T>(static_cast<T*>(malloc(count * sizeof(T)).get()));
}

inline void free(pointer<void> memory) {
    memory_resource().do_deallocate(memory, 0, 0);
}

}  // namespace thrust::system::cuda
