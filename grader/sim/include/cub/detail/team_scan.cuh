/// @file
/// Stand-ins for CUB's scans within a warp or a block.
#pragma once

#include <concepts>

#include "team.cuh"

namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

namespace detail {

/// Most scans take, optionally and as their last argument, a place for the warp's total.
template <class T, int Threads = 32, int LegacyArch = 0>
class WarpScan {
public:
    struct TempStorage {};

    WarpScan(TempStorage& /*unused*/) {}

    STRAND_SIM_INLINE T Broadcast(T input, unsigned source) {
        return Team::lanes().from(input, source);
    }

    template <class Op, ::std::same_as<T>... Total>
    STRAND_SIM_INLINE void InclusiveScan(T input, T& output, Op op, Total&... total) {
        output = Team::lanes().inclusive_scan(input, op);
        ((total = Broadcast(output, Threads - 1)), ...);
    }
    template <class Op, ::std::same_as<T>... Total>
    STRAND_SIM_INLINE void InclusiveScan(T input, T& output, T initial, Op op, Total&... total) {
        InclusiveScan(input, output, op, total...);
        output = op(initial, output);
    }

    /// Without an initial value, the first lane's output is undefined.
    template <class Op, ::std::same_as<T>... Total>
    STRAND_SIM_INLINE void ExclusiveScan(T input, T& output, Op op, Total&... total) {
        Scan(input, input, output, op);
        ((total = Broadcast(input, Threads - 1)), ...);
    }
    STRAND_SIM_INLINE void ExclusiveScan(T input, T& output, T initial, auto op) {
        Scan(input, input, output, initial, op);
    }
    STRAND_SIM_INLINE void ExclusiveScan(T input, T& output, T initial, auto op, T& total) {
        ExclusiveScan(input, output, op, total);
        output = Team::rank() == 0 ? initial : static_cast<T>(op(initial, output));
    }

    STRAND_SIM_INLINE void Scan(T input, T& inclusive, T& exclusive, auto op) {
        InclusiveScan(input, inclusive, op);
        exclusive = Team::lanes().from(inclusive, Team::rank() - 1);
    }
    STRAND_SIM_INLINE void Scan(T input, T& inclusive, T& exclusive, T initial, auto op) {
        Scan(Team::rank() == 0 ? static_cast<T>(op(initial, input)) : input, inclusive, exclusive,
             op);
        if (Team::rank() == 0) {
            exclusive = initial;
        }
    }

    STRAND_SIM_INLINE void InclusiveSum(T input, T& output, ::std::same_as<T> auto&... total) {
        InclusiveScan(input, output, Sum{}, total...);
    }
    STRAND_SIM_INLINE void ExclusiveSum(T input, T& output, ::std::same_as<T> auto&... total) {
        ExclusiveScan(input, output, T{}, Sum{}, total...);
    }

private:
    using Team = WarpTeam<Threads>;
};

/// Every scan takes one item a thread or an array, and optionally, as its last argument, either a
/// place for the block's total or a callback that turns that total into a prefix for the block.
template <class T, int X, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1,
          int LegacyArch = 0>
class BlockScan
    : public Collective<BlockScan<T, X, Algorithm, Y, Z>, Slots<T, BlockTeam<X, Y, Z>::warps + 1>> {
    using Team = BlockTeam<X, Y, Z>;

public:
    using BlockScan::Collective::Collective;

    STRAND_SIM_INLINE void ExclusiveSum(const auto& input, auto& output, auto&... last) {
        scan<false>(input, output, Prefix{T{}, true}, Sum{}, last...);
    }

    STRAND_SIM_INLINE void InclusiveSum(const auto& input, auto& output, auto&... last) {
        InclusiveScan(input, output, Sum{}, last...);
    }

    /// `first` is the operator, or an initial value that the operator follows.
    STRAND_SIM_INLINE void ExclusiveScan(const auto& input, auto& output, auto first,
                                         auto&&... rest) {
        scan_from<false>(input, output, first, rest...);
    }

    STRAND_SIM_INLINE void InclusiveScan(const auto& input, auto& output, auto first,
                                         auto&&... rest) {
        scan_from<true>(input, output, first, rest...);
    }

private:
    /// The reduction of all that comes before some item. Nothing may, and `T` need have no zero.
    struct Prefix {
        T value;
        bool exists;

        STRAND_SIM_INLINE void append(T next, auto& op) {
            value = exists ? static_cast<T>(op(value, next)) : next;
            exists = true;
        }
    };

    template <bool Inclusive, class In, class Out, class First, class... Rest>
    STRAND_SIM_INLINE void scan_from(const In& input, Out& output, First& first, Rest&... rest) {
        if constexpr (::std::is_invocable_v<First&, T&, T&>) {
            const T placeholder = item(input, 0);
            scan<Inclusive>(input, output, Prefix{placeholder, false}, first, rest...);
        } else {
            const T initial = first;
            scan<Inclusive>(input, output, Prefix{initial, true}, rest...);
        }
    }

    template <bool Inclusive, class In, class Out, class Op, class... Last>
    STRAND_SIM_INLINE void scan(const In& input, Out& output, Prefix prefix, Op op, Last&... last) {
        static_assert(
            item_count<In> == item_count<Out> && ::std::is_same_v<::std::remove_extent_t<Out>, T>,
            "BlockScan<T>'s output must be as many items of type T as its input");
        auto& warp_totals = this->storage;
        const Lanes warp = Team::warp();
        const int warp_index = Team::rank() / 32;

        const T through_me = warp.inclusive_scan(reduce_items<T>(input, op), op);
        const T before_me = warp.from(through_me, warp.rank() - 1);
        if (warp.rank() == warp.count - 1) {
            warp_totals[warp_index] = through_me;
        }
        Team::sync();

        (use_total(prefix, op, last), ...);
        for (int earlier = 0; earlier < warp_index; ++earlier) {
            prefix.append(warp_totals[earlier], op);
        }
        if (warp.rank() > 0) {
            prefix.append(before_me, op);
        }
        for (int i = 0; i < item_count<Out>; ++i) {
            const T before = prefix.value;
            prefix.append(item(input, i), op);
            item(output, i) = Inclusive ? prefix.value : before;
        }
    }

    STRAND_SIM_INLINE void use_total(Prefix& /*prefix*/, auto& op, T& total) {
        Prefix all{this->storage[0], true};
        for (int warp = 1; warp < Team::warps; ++warp) {
            all.append(this->storage[warp], op);
        }
        total = all.value;
    }

    /// The whole first warp calls back, and its first lane's answer counts.
    STRAND_SIM_INLINE void use_total(Prefix& prefix, auto& op, auto& callback) {
        T& shared_prefix = this->storage[Team::warps];
        if (Team::rank() < 32) {
            T total = prefix.value;
            use_total(prefix, op, total);
            const T answer = callback(total);
            if (Team::rank() == 0) {
                shared_prefix = answer;
            }
        }
        Team::sync();
        prefix = {shared_prefix, true};
    }
};

}  // namespace detail
}  // namespace cub
