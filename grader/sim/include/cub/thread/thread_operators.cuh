/// @file
/// CUB's function objects. CUDA 13 keeps only `ArgMin` and `ArgMax`; the rest serve older programs.
#pragma once

#include "../util_type.cuh"

namespace cub {

using Sum = ::std::plus<>;
using Difference = ::std::minus<>;
using Equality = ::std::equal_to<>;
using Inequality = ::std::not_equal_to<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;

/// The pair whose value comes first by `Order`; of equal values, the one with the smaller key.
template <class Order>
struct ArgFirst {
    template <class Key, class Value>
    KeyValuePair<Key, Value> operator()(const KeyValuePair<Key, Value>& a,
                                        const KeyValuePair<Key, Value>& b) const {
        return Order{}(b.value, a.value) || (a.value == b.value && b.key < a.key) ? b : a;
    }
};

using ArgMax = ArgFirst<::std::greater<>>;
using ArgMin = ArgFirst<::std::less<>>;

}  // namespace cub
