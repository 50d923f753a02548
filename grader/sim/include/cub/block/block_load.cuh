/// @file
/// Stand-in for `cub::BlockLoad` and the `LoadDirect...` functions.
#pragma once

#include "../detail/exchange.cuh"
#include "block_exchange.cuh"

namespace cub {

enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int X, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1, int LegacyArch = 0>
using BlockLoad =
    detail::Loader<T, detail::BlockTeam<X, Y, Z>, Items, detail::layout_in_memory(Algorithm),
                   detail::layout_in_threads(Algorithm)>;

template <class Iterator, class T, int Items, class... Limits>
STRAND_SIM_INLINE void LoadDirectBlocked(int rank, Iterator tile, T (&items)[Items],
                                         Limits... limits) {
    detail::load<detail::Layout::blocked, detail::largest_block>(rank, tile, items, limits...);
}

template <class T, int Items>
STRAND_SIM_INLINE void LoadDirectBlockedVectorized(int rank, const T* tile, T (&items)[Items]) {
    LoadDirectBlocked(rank, tile, items);
}

template <int Threads, class Iterator, class T, int Items, class... Limits>
STRAND_SIM_INLINE void LoadDirectStriped(int rank, Iterator tile, T (&items)[Items],
                                         Limits... limits) {
    detail::load<detail::Layout::striped, Threads>(rank, tile, items, limits...);
}

template <class Iterator, class T, int Items, class... Limits>
STRAND_SIM_INLINE void LoadDirectWarpStriped(int rank, Iterator tile, T (&items)[Items],
                                             Limits... limits) {
    detail::load<detail::Layout::warp_striped, detail::largest_block>(rank, tile, items, limits...);
}

}  // namespace cub
