/// @file
/// What programs written for CUDA 13 expect of Thrust, added to the releases that lack it.
#pragma once

#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/pair.h>
#include <thrust/scan.h>
#include <thrust/tuple.h>
#include <thrust/version.h>

#include <cuda/functional>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <cuda/std/utility>
#include <tuple>

#ifndef _CCCL_HAS_CUDA_COMPILER
#define _CCCL_HAS_CUDA_COMPILER() 1
#endif

#if THRUST_VERSION < 200300

// Thrust's tuple was its own, and had neither structured bindings nor deduction guides.

template <class... T>
struct std::tuple_size<thrust::tuple<T...>>
    : integral_constant<size_t, thrust::tuple_size<thrust::tuple<T...>>::value> {};

template <std::size_t I, class... T>
struct std::tuple_element<I, thrust::tuple<T...>> : thrust::tuple_element<I, thrust::tuple<T...>> {
};

template <class... T>
struct std::tuple_size<thrust::detail::tuple_of_iterator_references<T...>>
    : tuple_size<thrust::tuple<T...>> {};

template <std::size_t I, class... T>
struct std::tuple_element<I, thrust::detail::tuple_of_iterator_references<T...>>
    : tuple_element<I, thrust::tuple<T...>> {};

namespace thrust {

template <int I, class Head, class Tail>
auto&& get(detail::cons<Head, Tail>&& items) {
    return static_cast<typename tuple_element<I, detail::cons<Head, Tail>>::type&&>(
        thrust::get<I>(items));
}

template <class... T>
tuple(T...) -> tuple<T...>;

template <class A, class B>
pair(A, B) -> pair<A, B>;

}  // namespace thrust

namespace cuda::std {
using thrust::get;
}  // namespace cuda::std

#endif

#if THRUST_VERSION < 200700

namespace thrust {

template <class D, class In, class Out, class T, class Op>
Out inclusive_scan(const detail::execution_policy_base<D>& policy, In first, In last, Out output,
                   T initial, Op op) {
    if constexpr (std::is_convertible_v<D, device_system_tag>) {
        return system::cuda::detail::inclusive_scan(
            detail::derived_cast(detail::strip_const(policy)), first, last, output, initial, op);
    } else {
        for (; first != last; ++first, ++output) {
            *output = initial = op(initial, *first);
        }
        return output;
    }
}

template <class In, class Out, class T, class Op>
Out inclusive_scan(In first, In last, Out output, T initial, Op op) {
    using System = typename detail::minimum_system<typename iterator_system<In>::type,
                                                   typename iterator_system<Out>::type>::type;
    return thrust::inclusive_scan(System{}, first, last, output, initial, op);
}

}  // namespace thrust

#endif

#if THRUST_VERSION < 300000

namespace thrust {

template <class T>
counting_iterator(T) -> counting_iterator<T>;

template <class T>
constant_iterator(T) -> constant_iterator<T>;

}  // namespace thrust

#endif
