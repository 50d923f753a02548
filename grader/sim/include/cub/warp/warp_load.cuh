/// @file
/// Stand-in for `cub::WarpLoad`.
#pragma once

#include "../detail/exchange.cuh"

namespace cub {

enum WarpLoadAlgorithm {
    WARP_LOAD_DIRECT,
    WARP_LOAD_STRIPED,
    WARP_LOAD_VECTORIZE,
    WARP_LOAD_TRANSPOSE
};

template <class T, int Items, WarpLoadAlgorithm Algorithm = WARP_LOAD_DIRECT, int Threads = 32,
          int LegacyArch = 0>
using WarpLoad =
    detail::Loader<T, detail::WarpTeam<Threads>, Items, detail::layout_in_memory(Algorithm),
                   detail::layout_in_threads(Algorithm)>;

}  // namespace cub
