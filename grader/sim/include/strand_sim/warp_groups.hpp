/// @file
/// The cooperative groups that lie within one warp: tiles and coalesced groups.
#pragma once

#include <cuda_runtime.h>

namespace cooperative_groups {
namespace detail {

using strand::sim::Site;
using strand::sim::detail::lane_in_warp;
using strand::sim::detail::lane_range;

/// Some lanes of a warp. Ranks, and the bits of the masks that votes return, count only those.
class Lanes {
public:
    Lanes(unsigned mask, unsigned meta_rank, unsigned meta_size)
        : mask_(mask), meta_rank_(meta_rank), meta_size_(meta_size) {}

    [[nodiscard]] unsigned mask() const { return mask_; }
    [[nodiscard]] unsigned num_threads() const { return __popc(mask_); }
    [[nodiscard]] unsigned size() const { return num_threads(); }
    [[nodiscard]] unsigned thread_rank() const {
        return __popc(mask_ & lane_range(0, lane_in_warp()));
    }
    [[nodiscard]] unsigned meta_group_rank() const { return meta_rank_; }
    [[nodiscard]] unsigned meta_group_size() const { return meta_size_; }

    STRAND_SIM_INLINE void sync(Site /*site*/ = {}) const { __syncwarp(mask_); }

    template <class T>
    STRAND_SIM_INLINE T shfl(T value, unsigned source) const {
        return from(value, source % size());
    }
    template <class T>
    STRAND_SIM_INLINE T shfl_up(T value, unsigned distance) const {
        return from(value, thread_rank() - distance);
    }
    template <class T>
    STRAND_SIM_INLINE T shfl_down(T value, unsigned distance) const {
        return from(value, thread_rank() + distance);
    }

    STRAND_SIM_INLINE int any(int predicate) const { return ballot(predicate) != 0; }
    STRAND_SIM_INLINE int all(int predicate) const { return __all_sync(mask_, predicate); }
    STRAND_SIM_INLINE unsigned ballot(int predicate) const {
        return by_rank(__ballot_sync(mask_, predicate));
    }

#if STRAND_SIM_ARCH >= 700
    STRAND_SIM_INLINE unsigned match_any(auto value) const {
        return by_rank(__match_any_sync(mask_, value));
    }
    STRAND_SIM_INLINE unsigned match_all(auto value, int& same) const {
        return by_rank(__match_all_sync(mask_, value, &same));
    }
#endif

    /// The lanes of this group's members from rank `first` on, at most `count` of them.
    [[nodiscard]] unsigned lanes_of(unsigned first, unsigned count) const {
        unsigned lanes = 0;
        for (unsigned rank = first; rank < first + count && rank < size(); ++rank) {
            lanes |= 1U << lane_of(rank);
        }
        return lanes;
    }

protected:
    /// The value of the member `source`, or the caller's own if there is no such member.
    template <class T>
    STRAND_SIM_INLINE T from(T value, unsigned source) const {
        return strand::sim::detail::shuffle(mask_, value,
                                            source < size() ? lane_of(source) : lane_in_warp());
    }

private:
    [[nodiscard]] unsigned first_lane() const { return __ffs(mask_) - 1; }
    [[nodiscard]] bool is_contiguous() const { return mask_ == lane_range(first_lane(), size()); }

    [[nodiscard]] unsigned lane_of(unsigned rank) const {
        return is_contiguous() ? first_lane() + rank : __fns(mask_, 0, rank + 1);
    }

    [[nodiscard]] unsigned by_rank(unsigned lanes) const {
        if (is_contiguous()) {
            return (lanes & mask_) >> first_lane();
        }
        unsigned ranks = 0;
        for (unsigned rest = mask_, rank = 0; rest != 0; rest &= rest - 1, ++rank) {
            ranks |= (lanes >> (__ffs(rest) - 1) & 1) << rank;
        }
        return ranks;
    }

    unsigned mask_;
    unsigned meta_rank_;
    unsigned meta_size_;
};

}  // namespace detail

class coalesced_group : public detail::Lanes {
public:
    using Lanes::Lanes;
};

/// `Parent` only tells nvcc how to optimise, so every tile converts to one that has none.
template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size> {
public:
    using thread_block_tile<Size>::thread_block_tile;
};

template <unsigned Size>
class thread_block_tile<Size, void> : public detail::Lanes {
    static_assert(Size > 0 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");

public:
    thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : Lanes(detail::lane_range(detail::lane_in_warp() / Size * Size, Size), meta_rank,
                meta_size) {}

    static constexpr unsigned num_threads() { return Size; }
    static constexpr unsigned size() { return Size; }
    static unsigned thread_rank() { return detail::lane_in_warp() % Size; }

    template <class T>
    STRAND_SIM_INLINE T shfl_xor(T value, unsigned flip) const {
        return from(value, thread_rank() ^ flip);
    }
};

/// The lanes of the warp that are at this line together.
STRAND_SIM_INLINE coalesced_group coalesced_threads(detail::Site site = {}) {
    return {__activemask(site), 0, 1};
}

inline thread_block_tile<1> this_thread() {
    return {0, 1};
}

#if STRAND_SIM_ARCH >= 700
/// The members of `parent` that have the same label.
STRAND_SIM_INLINE coalesced_group labeled_partition(const detail::Lanes& parent, auto label) {
    const unsigned peers = __match_any_sync(parent.mask(), strand::sim::to_bits(label));
    const unsigned leader = __ffs(peers) - 1;
    const unsigned leaders = __ballot_sync(parent.mask(), detail::lane_in_warp() == leader);
    return coalesced_group(peers, __popc(leaders & detail::lane_range(0, leader)), __popc(leaders));
}
#endif

STRAND_SIM_INLINE coalesced_group binary_partition(const detail::Lanes& parent, bool predicate) {
    const unsigned yes = __ballot_sync(parent.mask(), predicate);
    const unsigned no = parent.mask() & ~yes;
    if (yes == 0 || no == 0) {
        return {parent.mask(), 0, 1};
    }
    return {predicate ? yes : no, predicate ? 1U : 0U, 2};
}

}  // namespace cooperative_groups
