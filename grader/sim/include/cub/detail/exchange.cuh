/// @file
/// The ways in which a tile's items are dealt to a team's threads, and moving between them: CUB's
/// loads, stores and exchanges.
#pragma once

#include "team.cuh"

namespace cub {

enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

enum WarpLoadAlgorithm {
    WARP_LOAD_DIRECT,
    WARP_LOAD_STRIPED,
    WARP_LOAD_VECTORIZE,
    WARP_LOAD_TRANSPOSE
};

enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

enum WarpStoreAlgorithm {
    WARP_STORE_DIRECT,
    WARP_STORE_STRIPED,
    WARP_STORE_VECTORIZE,
    WARP_STORE_TRANSPOSE
};

namespace detail {

/// Blocked: each thread has a run of items. Striped: the team takes items in turn. Warp-striped:
/// each warp has a run, and its lanes take items in turn.
enum class Layout { blocked, striped, warp_striped };

/// For layouts that do not depend on the size of the block.
inline constexpr int largest_block = 1024;

/// Where in the tile a thread's item number `index` lies.
constexpr int place_in_tile(Layout layout, int rank, int index, int threads, int items) {
    if (layout == Layout::blocked) {
        return rank * items + index;
    }
    if (layout == Layout::striped || threads <= 32) {
        return index * threads + rank;
    }
    return rank / 32 * 32 * items + index * 32 + rank % 32;
}

template <Layout From, int Threads, class Iterator, class T, int Items>
STRAND_SIM_INLINE void load(int rank, Iterator tile, T (&items)[Items], int valid = __INT_MAX__) {
    for (int i = 0; i < Items; ++i) {
        if (const int place = place_in_tile(From, rank, i, Threads, Items); place < valid) {
            items[i] = tile[place];
        }
    }
}

template <Layout From, int Threads, class Iterator, class T, int Items, class Default>
STRAND_SIM_INLINE void load(int rank, Iterator tile, T (&items)[Items], int valid,
                            Default padding) {
    for (T& item : items) {
        item = padding;
    }
    load<From, Threads>(rank, tile, items, valid);
}

template <Layout To, int Threads, class Iterator, class T, int Items>
STRAND_SIM_INLINE void store(int rank, Iterator tile, T (&items)[Items], int valid = __INT_MAX__) {
    for (int i = 0; i < Items; ++i) {
        if (const int place = place_in_tile(To, rank, i, Threads, Items); place < valid) {
            tile[place] = items[i];
        }
    }
}

/// A tile in shared memory. Where CUB pads one against bank conflicts, so does this.
template <class T, class Team, int Items>
struct Tile {
    static constexpr int size = Team::size * Items;
    static constexpr bool is_padded = Items > 4 && PowerOfTwo<Items>::VALUE;

    Slots<T, size + (is_padded ? size / 32 : 0)> slots;

    T& operator[](int place) { return slots[place + (is_padded ? place / 32 : 0)]; }

    template <Layout From, Layout To, class In, class Out>
    STRAND_SIM_INLINE void exchange(In (&input)[Items], Out (&output)[Items]) {
        store<From, Team::size, Tile&>(Team::rank(), *this, input);
        if constexpr (From == Layout::warp_striped || To == Layout::warp_striped) {
            __syncwarp(Team::warp().mask());
        } else {
            Team::sync();
        }
        load<To, Team::size, Tile&>(Team::rank(), *this, output);
    }

    /// An item with a negative rank, or a false flag if `keep` is given, is left out.
    template <Layout To, class In, class Out, class Rank, class... Flag>
    STRAND_SIM_INLINE void scatter(In (&input)[Items], Out (&output)[Items], Rank (&ranks)[Items],
                                   Flag (&... keep)[Items]) {
        // A place that no item goes to may hold anything, and reading it here is no fault.
        store<Layout::striped, Team::size, Tile&>(Team::rank(), *this, input);
        Team::sync();
        for (int i = 0; i < Items; ++i) {
            if ((keep[i] && ...) && static_cast<int>(ranks[i]) >= 0) {
                (*this)[ranks[i]] = input[i];
            }
        }
        Team::sync();
        load<To, Team::size, Tile&>(Team::rank(), *this, output);
    }
};

/// CUB's four enumerations of load and store algorithms all run in this order.
enum TransferAlgorithm { direct, striped, vectorize, transpose };

/// How a load or store reaches global memory. Those that transpose leave the threads blocked.
constexpr Layout in_memory(int algorithm) {
    if (algorithm == direct || algorithm == vectorize) {
        return Layout::blocked;
    }
    return algorithm > transpose ? Layout::warp_striped : Layout::striped;
}

template <class T, class Team, int Items, int Algorithm>
using TransferStorage =
    ::std::conditional_t<(Algorithm < transpose), NullType, Tile<T, Team, Items>>;

template <class T, class Team, int Items, int Algorithm>
class Loader : public Collective<Loader<T, Team, Items, Algorithm>,
                                 TransferStorage<T, Team, Items, Algorithm>> {
public:
    using Loader::Collective::Collective;

    /// `limits` are the number of valid items, and then a value for the others.
    STRAND_SIM_INLINE void Load(auto tile, T (&items)[Items], auto... limits) {
        load<in_memory(Algorithm), Team::size>(Team::rank(), tile, items, limits...);
        if constexpr (Algorithm >= transpose) {
            this->storage.template exchange<in_memory(Algorithm), Layout::blocked>(items, items);
        }
    }
};

/// As on a GPU, a transposing store leaves the items transposed.
template <class T, class Team, int Items, int Algorithm>
class Storer : public Collective<Storer<T, Team, Items, Algorithm>,
                                 TransferStorage<T, Team, Items, Algorithm>> {
public:
    using Storer::Collective::Collective;

    STRAND_SIM_INLINE void Store(auto tile, T (&items)[Items], int valid = Team::size * Items) {
        if constexpr (Algorithm >= transpose) {
            this->storage.template exchange<Layout::blocked, in_memory(Algorithm)>(items, items);
        }
        store<in_memory(Algorithm), Team::size>(Team::rank(), tile, items, valid);
    }
};

/// Each call also has a form that works in place.
template <class T, class Team, int Items>
class Exchanger : public Collective<Exchanger<T, Team, Items>, Tile<T, Team, Items>> {
public:
    using Exchanger::Collective::Collective;

#define STRAND_SIM_EXCHANGE(name, from, to)                                       \
    template <class Out>                                                          \
    STRAND_SIM_INLINE void name(const T(&input)[Items], Out(&output)[Items]) {    \
        this->storage.template exchange<Layout::from, Layout::to>(input, output); \
    }                                                                             \
    STRAND_SIM_INLINE void name(T(&items)[Items]) { name(items, items); }

#define STRAND_SIM_SCATTER(name, to)                                         \
    template <class Out, class Rank>                                         \
    STRAND_SIM_INLINE void name(const T(&input)[Items], Out(&output)[Items], \
                                Rank(&ranks)[Items]) {                       \
        this->storage.template scatter<Layout::to>(input, output, ranks);    \
    }                                                                        \
    template <class Rank>                                                    \
    STRAND_SIM_INLINE void name(T(&items)[Items], Rank(&ranks)[Items]) {     \
        name(items, items, ranks);                                           \
    }

    STRAND_SIM_EXCHANGE(StripedToBlocked, striped, blocked)
    STRAND_SIM_EXCHANGE(BlockedToStriped, blocked, striped)
    STRAND_SIM_EXCHANGE(WarpStripedToBlocked, warp_striped, blocked)
    STRAND_SIM_EXCHANGE(BlockedToWarpStriped, blocked, warp_striped)
    STRAND_SIM_SCATTER(ScatterToBlocked, blocked)
    STRAND_SIM_SCATTER(ScatterToStriped, striped)
    STRAND_SIM_SCATTER(ScatterToStripedGuarded, striped)

#undef STRAND_SIM_SCATTER
#undef STRAND_SIM_EXCHANGE

    template <class Out, class Rank, class Flag>
    STRAND_SIM_INLINE void ScatterToStripedFlagged(const T (&input)[Items], Out (&output)[Items],
                                                   Rank (&ranks)[Items], Flag (&keep)[Items]) {
        this->storage.template scatter<Layout::striped>(input, output, ranks, keep);
    }

    template <class Rank, class Flag>
    STRAND_SIM_INLINE void ScatterToStripedFlagged(T (&items)[Items], Rank (&ranks)[Items],
                                                   Flag (&keep)[Items]) {
        ScatterToStripedFlagged(items, items, ranks, keep);
    }
};

template <class T, int X, int Items, bool TimeSliced = false, int Y = 1, int Z = 1,
          int LegacyArch = 0>
using BlockExchange = Exchanger<T, BlockTeam<X, Y, Z>, Items>;

template <class T, int Items, int Threads = 32>
using WarpExchange = Exchanger<T, WarpTeam<Threads>, Items>;

template <class T, int X, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1, int LegacyArch = 0>
using BlockLoad = Loader<T, BlockTeam<X, Y, Z>, Items, Algorithm>;

template <class T, int Items, WarpLoadAlgorithm Algorithm = WARP_LOAD_DIRECT, int Threads = 32,
          int LegacyArch = 0>
using WarpLoad = Loader<T, WarpTeam<Threads>, Items, Algorithm>;

template <class T, int X, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1, int LegacyArch = 0>
using BlockStore = Storer<T, BlockTeam<X, Y, Z>, Items, Algorithm>;

template <class T, int Items, WarpStoreAlgorithm Algorithm = WARP_STORE_DIRECT, int Threads = 32,
          int LegacyArch = 0>
using WarpStore = Storer<T, WarpTeam<Threads>, Items, Algorithm>;

STRAND_SIM_INLINE void LoadDirectBlocked(int rank, auto tile, auto& items, auto... limits) {
    load<Layout::blocked, largest_block>(rank, tile, items, limits...);
}

template <class T, int Items>
STRAND_SIM_INLINE void LoadDirectBlockedVectorized(int rank, const T* tile, T (&items)[Items]) {
    LoadDirectBlocked(rank, tile, items);
}

template <int Threads>
STRAND_SIM_INLINE void LoadDirectStriped(int rank, auto tile, auto& items, auto... limits) {
    load<Layout::striped, Threads>(rank, tile, items, limits...);
}

STRAND_SIM_INLINE void LoadDirectWarpStriped(int rank, auto tile, auto& items, auto... limits) {
    load<Layout::warp_striped, largest_block>(rank, tile, items, limits...);
}

STRAND_SIM_INLINE void StoreDirectBlocked(int rank, auto tile, auto& items, auto... valid) {
    store<Layout::blocked, largest_block>(rank, tile, items, valid...);
}

template <class T, int Items>
STRAND_SIM_INLINE void StoreDirectBlockedVectorized(int rank, T* tile, T (&items)[Items]) {
    StoreDirectBlocked(rank, tile, items);
}

template <int Threads>
STRAND_SIM_INLINE void StoreDirectStriped(int rank, auto tile, auto& items, auto... valid) {
    store<Layout::striped, Threads>(rank, tile, items, valid...);
}

STRAND_SIM_INLINE void StoreDirectWarpStriped(int rank, auto tile, auto& items, auto... valid) {
    store<Layout::warp_striped, largest_block>(rank, tile, items, valid...);
}

}  // namespace detail
}  // namespace cub
