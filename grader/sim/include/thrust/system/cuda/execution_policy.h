/// @file
/// `thrust::cuda::par` and `par_nosync`, with their streams and allocators.
#pragma once

#include <thrust/detail/allocator_aware_execution_policy.h>

#include <strand_sim/thrust/policy.hpp>

namespace thrust::system::cuda {
namespace detail {

template <class Derived>
struct Waiting : OnStream<Derived, true> {};

template <class Derived>
struct NotWaiting : OnStream<Derived, false> {};

template <template <class> class Base>
struct StreamPolicy : Base<StreamPolicy<Base>> {};

template <template <class> class Base>
struct Parallel : execution_policy<Parallel<Base>>,
                  thrust::detail::allocator_aware_execution_policy<Base> {
    static constexpr bool synchronizes = StreamPolicy<Base>::synchronizes;

    [[nodiscard]] StreamPolicy<Base> on(cudaStream_t stream) const {
        return StreamPolicy<Base>{}.on(stream);
    }
};

using par_t = Parallel<Waiting>;

}  // namespace detail

inline constexpr detail::par_t par{};
inline constexpr detail::Parallel<detail::NotWaiting> par_nosync{};

}  // namespace thrust::system::cuda
