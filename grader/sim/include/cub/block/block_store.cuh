/// @file
/// Stand-in for `cub::BlockStore` and the `StoreDirect...` functions.
#pragma once

#include "../detail/exchange.cuh"
#include "block_exchange.cuh"

namespace cub {

enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int X, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1, int LegacyArch = 0>
using BlockStore =
    detail::Storer<T, detail::BlockTeam<X, Y, Z>, Items, detail::layout_in_memory(Algorithm),
                   detail::layout_in_threads(Algorithm)>;

template <class Iterator, class T, int Items, class... Valid>
STRAND_SIM_INLINE void StoreDirectBlocked(int rank, Iterator tile, T (&items)[Items],
                                          Valid... valid) {
    detail::store<detail::Layout::blocked, detail::largest_block>(rank, tile, items, valid...);
}

template <class T, int Items>
STRAND_SIM_INLINE void StoreDirectBlockedVectorized(int rank, T* tile, T (&items)[Items]) {
    StoreDirectBlocked(rank, tile, items);
}

template <int Threads, class Iterator, class T, int Items, class... Valid>
STRAND_SIM_INLINE void StoreDirectStriped(int rank, Iterator tile, T (&items)[Items],
                                          Valid... valid) {
    detail::store<detail::Layout::striped, Threads>(rank, tile, items, valid...);
}

template <class Iterator, class T, int Items, class... Valid>
STRAND_SIM_INLINE void StoreDirectWarpStriped(int rank, Iterator tile, T (&items)[Items],
                                              Valid... valid) {
    detail::store<detail::Layout::warp_striped, detail::largest_block>(rank, tile, items, valid...);
}

}  // namespace cub
