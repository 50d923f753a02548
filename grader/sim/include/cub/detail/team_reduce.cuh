/// @file
/// Stand-ins for CUB's reductions and histograms within a warp or a block.
#pragma once

#include "team.cuh"

namespace cub {

enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
    BLOCK_REDUCE_RAKING,
    BLOCK_REDUCE_WARP_REDUCTIONS
};

enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

namespace detail {

/// The result is defined in a warp's or a segment's first lane.
template <class T, int Threads = 32, int LegacyArch = 0>
class WarpReduce {
public:
    struct TempStorage {};

    WarpReduce(TempStorage& /*unused*/) {}

    STRAND_SIM_INLINE T Reduce(const auto& input, auto op, int valid = Threads) {
        return Team::lanes().reduce(reduce_items<T>(input, op), op, valid);
    }

    STRAND_SIM_INLINE T Sum(const auto& input, int valid = Threads) {
        return Reduce(input, cub::Sum{}, valid);
    }
    STRAND_SIM_INLINE T Max(const auto& input, int valid = Threads) {
        return Reduce(input, cub::Max{}, valid);
    }
    STRAND_SIM_INLINE T Min(const auto& input, int valid = Threads) {
        return Reduce(input, cub::Min{}, valid);
    }

    STRAND_SIM_INLINE T HeadSegmentedReduce(T input, auto is_head, auto op) {
        return reduce_to_tail(input, flags(is_head) >> 1, op);
    }
    STRAND_SIM_INLINE T TailSegmentedReduce(T input, auto is_tail, auto op) {
        return reduce_to_tail(input, flags(is_tail), op);
    }

    STRAND_SIM_INLINE T HeadSegmentedSum(T input, auto is_head) {
        return HeadSegmentedReduce(input, is_head, cub::Sum{});
    }
    STRAND_SIM_INLINE T TailSegmentedSum(T input, auto is_tail) {
        return TailSegmentedReduce(input, is_tail, cub::Sum{});
    }

private:
    using Team = WarpTeam<Threads>;

    STRAND_SIM_INLINE static unsigned flags(bool flag) {
        const Lanes lanes = Team::lanes();
        return (__ballot_sync(lanes.mask(), flag) & lanes.mask()) >> lanes.first;
    }

    STRAND_SIM_INLINE T reduce_to_tail(T input, unsigned tails, auto op) {
        const unsigned ahead = (tails | 1U << (Threads - 1)) >> Team::rank();
        return Reduce(input, op, Team::rank() + __ffs(ahead));
    }
};

/// As on a GPU, only the first thread gets the result.
template <class T, int X, BlockReduceAlgorithm Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1,
          int Z = 1, int LegacyArch = 0>
class BlockReduce
    : public Collective<BlockReduce<T, X, Algorithm, Y, Z>, Slots<T, BlockTeam<X, Y, Z>::warps>> {
    using Team = BlockTeam<X, Y, Z>;

public:
    using BlockReduce::Collective::Collective;

    STRAND_SIM_INLINE T Reduce(const auto& input, auto op, int valid = Team::size) {
        auto& warp_totals = this->storage;
        const int rank = Team::rank();
        T total = Team::warp().reduce(reduce_items<T>(input, op), op, valid - rank / 32 * 32);
        if (rank % 32 == 0) {
            warp_totals[rank / 32] = total;
        }
        Team::sync();
        if (rank == 0) {
            for (int warp = 1; warp < Team::warps && 32 * warp < valid; ++warp) {
                T next = warp_totals[warp];
                total = op(total, next);
            }
        }
        return total;
    }

    STRAND_SIM_INLINE T Sum(const auto& input, int valid = Team::size) {
        return Reduce(input, cub::Sum{}, valid);
    }
};

template <class T, int X, int Items, int Bins, BlockHistogramAlgorithm Algorithm = BLOCK_HISTO_SORT,
          int Y = 1, int Z = 1, int LegacyArch = 0>
class BlockHistogram
    : public Collective<BlockHistogram<T, X, Items, Bins, Algorithm, Y, Z>,
                        Slots<unsigned, Algorithm == BLOCK_HISTO_SORT ? Bins : 1>> {
    using Team = BlockTeam<X, Y, Z>;

public:
    using BlockHistogram::Collective::Collective;

    STRAND_SIM_INLINE void InitHistogram(auto* histogram) {
        for (int bin = Team::rank(); bin < Bins; bin += Team::size) {
            histogram[bin] = 0;
        }
    }

    STRAND_SIM_INLINE void Histogram(T (&items)[Items], auto* histogram) {
        InitHistogram(histogram);
        Team::sync();
        Composite(items, histogram);
    }

    /// The two algorithms need different barriers around them, so both are kept: with atomics any
    /// thread adds to any bin, and after sorting only the thread that cleared it does.
    STRAND_SIM_INLINE void Composite(T (&items)[Items], auto* histogram) {
        if constexpr (Algorithm == BLOCK_HISTO_ATOMIC) {
            count(items, histogram);
        } else {
            InitHistogram(this->storage.data());
            Team::sync();
            count(items, this->storage.data());
            Team::sync();
            for (int bin = Team::rank(); bin < Bins; bin += Team::size) {
                histogram[bin] += this->storage[bin];
            }
        }
    }

private:
    template <class Counter>
    STRAND_SIM_INLINE static void count(T (&items)[Items], Counter* histogram) {
        for (const T& item : items) {
            atomicAdd(histogram + item, Counter{1});
        }
    }
};

}  // namespace detail
}  // namespace cub
