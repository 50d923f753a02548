/// @file
/// Indexing pointers and Thrust's iterators alike, without including Thrust.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace strand::sim {

template <class Iterator>
using ValueOf = std::remove_cv_t<typename std::iterator_traits<Iterator>::value_type>;

/// Item number `index`, for device code: a proxy like `thrust::device_reference` becomes a plain
/// reference.
template <class Iterator>
decltype(auto) at(Iterator items, std::ptrdiff_t index) {
    if constexpr (requires { (&*items).get(); }) {
        return *(&*(items + index)).get();
    } else {
        return *(items + index);
    }
}

/// A copy of item number `index`.
template <class Iterator>
ValueOf<Iterator> value_at(Iterator items, std::ptrdiff_t index) {
    return at(items, index);
}

}  // namespace strand::sim
