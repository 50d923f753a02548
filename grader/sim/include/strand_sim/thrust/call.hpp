/// @file
/// Running one call of a Thrust algorithm on the simulated device.
#pragma once

// Thrust's headers for memory include each other, and work only when entered through this one.
#include <thrust/system/detail/generic/memory.h>
// The others.
#include <thrust/detail/raw_reference_cast.h>
#include <thrust/detail/temporary_buffer.h>

#include <strand_sim/serial.hpp>
#include <strand_sim/thrust/access.hpp>

namespace thrust::system::cuda::detail {

using strand::sim::Accumulator;
using strand::sim::at;
using strand::sim::Count;
using strand::sim::reader;
using strand::sim::value_at;
using strand::sim::ValueOf;

/// Whether a GPU's Thrust would call cudaMalloc() for its temporary memory under this policy.
template <class Derived>
bool lacks_allocator(execution_policy<Derived>& policy) {
    if constexpr (requires(Derived own) { own.allocates; }) {
        return static_cast<Derived&>(policy).allocates;
    } else {
        return !requires(Derived own) { own.get_allocator(); };
    }
}

template <class Derived>
class Call {
public:
    Call(execution_policy<Derived>& policy, const char* name)
        : name_(static_cast<Derived&>(policy).name_for(name)),
          stream_(stream_of(policy)),
          library_{.allocates = lacks_allocator(policy)} {}

    /// The same call as a sort, which takes its temporary memory itself.
    Call& sorting(unsigned item_bytes, unsigned radix_bits) {
        library_ = {item_bytes, radix_bits};
        return *this;
    }

    /// Calls `body(i)` for each item, each in a thread of its own.
    void each(Count count, auto body) const {
        if (count > 0) {
            strand::sim::launch_each(name_, count, body, stream_);
            finish(Derived::synchronizes);
        }
    }

    /// Returns `body()`, run serially as device code.
    auto serial(Count count, auto body) const {
        using Result = decltype(body());
        if constexpr (std::is_void_v<Result>) {
            strand::sim::launch_serial(name_, count, stream_, body, library_);
            finish(Derived::synchronizes);
        } else {
            Vacant<Result> result;
            const auto keep_answer = [body, to = &result]() mutable {
                const Result answer = body();
                const strand::sim::Unchecked host_stack;
                ::new (static_cast<void*>(to)) Result(answer);
                strand::sim::note_result(to, sizeof(Result));
            };
            strand::sim::launch_serial(name_, count, stream_, keep_answer, library_);
            finish(true);
            return result.value;
        }
    }

private:
    void finish(bool waits) const {
        if (waits && !strand::sim::on_device()) {
            throw_on_error(cudaStreamSynchronize(stream_), name_);
        }
    }

    const char* name_;
    cudaStream_t stream_;
    strand::sim::LibraryCall library_;
};

/// Temporary device memory, from the policy's allocator if it has one.
template <class T, class Derived>
class Scratch {
public:
    Scratch(execution_policy<Derived>& policy, Count count)
        : policy_(policy), buffer_(thrust::get_temporary_buffer<T>(policy, count)) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { thrust::return_temporary_buffer(policy_, buffer_.first, buffer_.second); }

    [[nodiscard]] T* data() const { return buffer_.first.get(); }

private:
    execution_policy<Derived>& policy_;
    thrust::pair<thrust::pointer<T, Derived>, std::ptrdiff_t> buffer_;
};

}  // namespace thrust::system::cuda::detail
