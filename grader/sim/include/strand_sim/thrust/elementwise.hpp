/// @file
/// The algorithms that treat each item by itself. Every item gets a simulated thread, so races
/// between calls of a functor are found. Thrust builds `gather`, `scatter`, `tabulate`, `replace`
/// and their kin from these.
#pragma once

#include <thrust/type_traits/is_contiguous_iterator.h>

#include <strand_sim/thrust/call.hpp>

namespace thrust::system::cuda::detail {

template <class D, class In, class Size, class Op>
In for_each_n(execution_policy<D>& policy, In first, Size count, Op op) {
    Call(policy, "thrust::for_each").each(count, [=](Count i) mutable {
        op(thrust::raw_reference_cast(*(first + i)));
    });
    return count > 0 ? first + count : first;
}

template <class D, class In, class Op>
In for_each(execution_policy<D>& policy, In first, In last, Op op) {
    return detail::for_each_n(policy, first, last - first, op);
}

template <class D, class Out, class Op, class... In>
Out transform_items(execution_policy<D>& policy, Count count, Out output, Op op, In... inputs) {
    Call(policy, "thrust::transform").each(count, [=](Count i) mutable {
        at(output, i) = op(thrust::raw_reference_cast(*(inputs + i))...);
    });
    return output + count;
}

template <class D, class In, class Out, class Op>
Out transform(execution_policy<D>& policy, In first, In last, Out output, Op op) {
    return transform_items(policy, last - first, output, op, first);
}

template <class D, class In, class In2, class Out, class Op>
Out transform(execution_policy<D>& policy, In first, In last, In2 second, Out output, Op op) {
    return transform_items(policy, last - first, output, op, first, second);
}

template <class D, class Out, class Size, class T>
Out fill_n(execution_policy<D>& policy, Out first, Size count, const T& value) {
    Call(policy, "thrust::fill").each(count, [=](Count i) { at(first, i) = value; });
    return count > 0 ? first + count : first;
}

/// Whether copying from `In` to `Out` is copying bytes.
template <class In, class Out>
inline constexpr bool is_plain_copy =
    is_contiguous_iterator<In>::value && is_contiguous_iterator<Out>::value &&
    std::is_same_v<ValueOf<In>, ValueOf<Out>> && std::is_trivially_copyable_v<ValueOf<In>>;

template <class In, class Out>
void copy_plainly(In first, Count count, Out output, cudaMemcpyKind direction,
                  cudaStream_t stream) {
    copy_bytes(__builtin_addressof(at(output, 0)), __builtin_addressof(at(first, 0)),
               count * sizeof(ValueOf<In>), direction, stream);
}

template <class D, class In, class Size, class Out>
Out copy_n(execution_policy<D>& policy, In first, Size count, Out output) {
    if (count <= 0) {
        return output;
    }
    if constexpr (is_plain_copy<In, Out>) {
        if (!strand::sim::on_device()) {
            copy_plainly(first, count, output, cudaMemcpyDeviceToDevice, stream_of(policy));
            return output + count;
        }
    }
    Call(policy, "thrust::copy").each(count, [=](Count i) { at(output, i) = value_at(first, i); });
    return output + count;
}

/// Host memory for items on their way. A `std::unique_ptr` for each type would compile slower.
template <class T>
class Staging {
public:
    explicit Staging(Count count) : items_(new Vacant<T>[count]) {}
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging() { delete[] items_; }

    [[nodiscard]] T* data() const { return __builtin_addressof(items_->value); }

private:
    Vacant<T>* items_;
};

template <class In, class T, class Out>
Out copy_through(Crossing<cudaMemcpyHostToDevice>& policy, In first, Count count, T* on_host,
                 Out output) {
    for (Count i = 0; i < count; ++i, ++first) {
        ::new (static_cast<void*>(on_host + i)) T(*first);
    }
    const Scratch<T, Crossing<cudaMemcpyHostToDevice>> on_device(policy, count);
    copy_plainly(on_host, count, on_device.data(), cudaMemcpyHostToDevice, policy.stream());
    Call(policy, "thrust::copy").each(count, [output, items = on_device.data()](Count i) {
        at(output, i) = items[i];
    });
    return output + count;
}

template <class In, class T, class Out>
Out copy_through(Crossing<cudaMemcpyDeviceToHost>& policy, In first, Count count, T* on_host,
                 Out output) {
    if constexpr (is_contiguous_iterator<In>::value) {
        copy_plainly(first, count, on_host, cudaMemcpyDeviceToHost, policy.stream());
    } else {
        const Scratch<T, Crossing<cudaMemcpyDeviceToHost>> on_device(policy, count);
        Call(policy, "thrust::copy").each(count, [first, items = on_device.data()](Count i) {
            ::new (static_cast<void*>(items + i)) T(value_at(first, i));
        });
        copy_plainly(on_device.data(), count, on_host, cudaMemcpyDeviceToHost, policy.stream());
    }
    for (Count i = 0; i < count; ++i, ++output) {
        *output = on_host[i];
    }
    return output;
}

/// Between the host and the device. Items that are not a plain copy cross as bytes, and wait in
/// memory of their own on the way.
template <cudaMemcpyKind Direction, class In, class Size, class Out>
Out copy_n(Crossing<Direction>& policy, In first, Size count, Out output) {
    if (count <= 0) {
        return output;
    }
    if constexpr (is_plain_copy<In, Out>) {
        copy_plainly(first, count, output, Direction, policy.stream());
        return output + count;
    } else {
        const Staging<ValueOf<In>> on_host(count);
        return copy_through(policy, first, count, on_host.data(), output);
    }
}

template <class D, class In, class Out>
Out copy(execution_policy<D>& policy, In first, In last, Out output) {
    if constexpr (requires { last - first; }) {
        return detail::copy_n(static_cast<D&>(policy), first, last - first, output);
    } else {
        return detail::copy_n(static_cast<D&>(policy), first, std::distance(first, last), output);
    }
}

/// A policy that remembers which algorithm the program called.
template <bool Synchronizes>
struct Named : OnStream<Named<Synchronizes>, Synchronizes> {
    const char* name;
    bool allocates;

    Named(const char* algorithm, bool has_no_allocator)
        : name(algorithm), allocates(has_no_allocator) {}
    [[nodiscard]] const char* name_for(const char* /*algorithm*/) const { return name; }
};

// Thrust's generic versions of these do the work, and need no memory of their own. This only lets
// findings and counts name the algorithm that the program called.
#define STRAND_SIM_NAMED(algorithm)                                                               \
    template <class D, class... Arguments,                                                        \
              class = std::enable_if_t<!std::is_same_v<D, Named<D::synchronizes>>>>               \
    auto algorithm(execution_policy<D>& policy, Arguments... arguments) {                         \
        const auto named = Named<D::synchronizes>("thrust::" #algorithm, lacks_allocator(policy)) \
                               .on(stream_of(policy));                                            \
        return algorithm(named, arguments...);                                                    \
    }

STRAND_SIM_NAMED(gather)
STRAND_SIM_NAMED(gather_if)
STRAND_SIM_NAMED(generate)
STRAND_SIM_NAMED(generate_n)
STRAND_SIM_NAMED(replace)
STRAND_SIM_NAMED(replace_if)
STRAND_SIM_NAMED(reverse)
STRAND_SIM_NAMED(scatter)
STRAND_SIM_NAMED(scatter_if)
STRAND_SIM_NAMED(sequence)
STRAND_SIM_NAMED(swap_ranges)
STRAND_SIM_NAMED(tabulate)
STRAND_SIM_NAMED(transform_if)
STRAND_SIM_NAMED(inner_product)
STRAND_SIM_NAMED(transform_exclusive_scan)
STRAND_SIM_NAMED(transform_inclusive_scan)
STRAND_SIM_NAMED(transform_reduce)

#undef STRAND_SIM_NAMED

}  // namespace thrust::system::cuda::detail
