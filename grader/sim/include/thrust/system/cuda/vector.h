/// @file
/// Thrust's vectors in device, managed and pinned memory.
#pragma once

#include <thrust/system/cuda/memory.h>

#include <strand_sim/thrust/vector.hpp>

namespace thrust::system::cuda {

template <class T, class Allocator = allocator<T>>
using vector = thrust::detail::Vector<T, Allocator>;

template <class T, class Allocator = universal_allocator<T>>
using universal_vector = vector<T, Allocator>;

template <class T>
using universal_host_pinned_vector = vector<T, universal_host_pinned_allocator<T>>;

}  // namespace thrust::system::cuda
