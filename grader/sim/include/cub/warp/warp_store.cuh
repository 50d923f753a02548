/// @file
/// Stand-in for `cub::WarpStore`.
#pragma once

#include "../detail/exchange.cuh"

namespace cub {

enum WarpStoreAlgorithm {
    WARP_STORE_DIRECT,
    WARP_STORE_STRIPED,
    WARP_STORE_VECTORIZE,
    WARP_STORE_TRANSPOSE
};

template <class T, int Items, WarpStoreAlgorithm Algorithm = WARP_STORE_DIRECT, int Threads = 32,
          int LegacyArch = 0>
using WarpStore =
    detail::Storer<T, detail::WarpTeam<Threads>, Items, detail::layout_in_memory(Algorithm),
                   detail::layout_in_threads(Algorithm)>;

}  // namespace cub
