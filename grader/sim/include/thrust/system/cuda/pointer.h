/// @file
/// Thrust's pointers to device memory, and to managed memory, which the host may use directly.
#pragma once

#include <thrust/detail/pointer.h>
#include <thrust/detail/reference.h>

#include <strand_sim/thrust/policy.hpp>

namespace thrust::system::cuda {

template <class T>
using reference = thrust::tagged_reference<T, tag>;

template <class T>
using pointer = thrust::pointer<T, tag, reference<T>>;

template <class T>
using universal_pointer = thrust::pointer<T, tag, std::add_lvalue_reference_t<T>>;

template <class T>
using universal_host_pinned_pointer = universal_pointer<T>;

}  // namespace thrust::system::cuda
