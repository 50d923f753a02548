/// @file
/// The simulator as a device system of Thrust: its tag and the base of its execution policies.
///
/// Thrust calls each algorithm without qualification, with the policy as first argument. So a
/// function in this system's namespace that takes its `execution_policy` wins over Thrust's generic
/// version, in every release since 1.17.
#pragma once

#include <cuda_runtime.h>
#include <thrust/detail/config.h>
#include <thrust/detail/execution_policy.h>
#include <thrust/system/cpp/detail/execution_policy.h>

namespace thrust::system::cuda {
namespace detail {

struct tag;

template <class Derived>
struct Policy : thrust::execution_policy<Derived> {
    using tag_type = tag;

    /// Whether a call waits for the stream before it returns.
    static constexpr bool synchronizes = true;
    [[nodiscard]] cudaStream_t stream() const { return nullptr; }

    /// What the program called: the running algorithm, unless Thrust builds another from it.
    [[nodiscard]] const char* name_for(const char* algorithm) const { return algorithm; }
};

template <class Derived>
struct execution_policy;

template <>
struct execution_policy<tag> : Policy<tag> {};

struct tag : execution_policy<tag> {};

template <class Derived>
struct execution_policy : Policy<Derived> {
    operator tag() const { return {}; }
};

template <class Derived, bool Synchronizes>
struct OnStream : execution_policy<Derived> {
    static constexpr bool synchronizes = Synchronizes;
    cudaStream_t chosen_stream = nullptr;

    [[nodiscard]] cudaStream_t stream() const { return chosen_stream; }

    [[nodiscard]] Derived on(cudaStream_t stream) const {
        Derived policy = static_cast<const Derived&>(*this);
        policy.chosen_stream = stream;
        return policy;
    }
};

/// The policy of a call that has iterators of both the host and the device.
template <cudaMemcpyKind Direction>
struct Crossing : OnStream<Crossing<Direction>, true> {};

template <class Derived>
cudaStream_t stream_of(const execution_policy<Derived>& policy) {
    return static_cast<const Derived&>(policy).stream();
}

template <class Device, class Host>
auto select_system(const execution_policy<Device>& from,
                   const cpp::execution_policy<Host>& /*to*/) {
    return Crossing<cudaMemcpyDeviceToHost>().on(stream_of(from));
}

template <class Host, class Device>
auto select_system(const cpp::execution_policy<Host>& /*from*/,
                   const execution_policy<Device>& to) {
    return Crossing<cudaMemcpyHostToDevice>().on(stream_of(to));
}

}  // namespace detail

using detail::execution_policy;
using detail::tag;

}  // namespace thrust::system::cuda

namespace thrust::cuda {
using namespace system::cuda;
}  // namespace thrust::cuda
