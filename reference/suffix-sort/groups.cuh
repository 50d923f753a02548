/// \file
/// Which rows of a partly sorted suffix array are still tied, at one bit a row.
///
///     row       0  1    2      3   4     5       6
///     suffix    A  ACA  ACACA  CA  CACA  TACACA        sorted by two letters
///     head      1  1    0      1   0     1       1
///
/// A *group* is a run of rows whose suffixes agree so far, and its *head* is its first row. The
/// rows past the end are heads too, so that every group ends at one.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>

#include "for_each_index.cuh"

namespace strand::suffix_sort {

/// With this policy, Thrust waits for the device only where it returns a result.
inline auto without_waiting(Scratch& scratch) {
    return thrust::cuda::par_nosync(scratch);
}

/// The head bits of 32 rows, lowest first.
using HeadWord = std::uint32_t;
inline constexpr Position rows_per_word = 32;

__device__ inline Position highest_bit(std::uint32_t bits) {
    return 31 - __clz(static_cast<int>(bits));
}

__device__ inline Position lowest_bit(std::uint32_t bits) {
    return __ffs(static_cast<int>(bits)) - 1;
}

struct Group {
    Position first;
    Position end;

    [[nodiscard]] __device__ Position size() const { return end - first; }

    /// Any number from first + 1 to end would order the groups. This is the one with the most
    /// trailing zeros, since the part of a split group that holds it chooses it again. That is
    /// usually the largest part, whose ranks then need no random writes.
    [[nodiscard]] __device__ Rank rank() const {
        const Position zeros = highest_bit(first ^ end);
        return end >> zeros << zeros;
    }
};

/// The groups as kernels see them.
struct GroupsView {
    DeviceSpan<HeadWord> heads;
    DeviceSpan<HeadWord> next_heads;
    DeviceSpan<Position> last_head;   ///< The last in this word or an earlier one.
    DeviceSpan<Position> first_head;  ///< The first in this word or a later one.

    /// The group that holds `row`, in constant time however large it is.
    [[nodiscard]] __device__ Group around(Position row) const {
        const Position word = row / rows_per_word;
        const HeadWord up_to_row = ~HeadWord{0} >> (rows_per_word - 1 - row % rows_per_word);
        const HeadWord before = heads[word] & up_to_row;
        const HeadWord after = heads[word] & ~up_to_row;
        return {before != 0 ? word * rows_per_word + highest_bit(before) : last_head[word - 1],
                after != 0 ? word * rows_per_word + lowest_bit(after) : first_head[word + 1]};
    }

    /// Makes `row` a head from the next Groups::apply_splits() on.
    __device__ void split_at(Position row) const {
        atomicOr(&next_heads[row / rows_per_word], HeadWord{1} << row % rows_per_word);
    }
};

struct Smaller {
    __host__ __device__ Position operator()(Position a, Position b) const { return a < b ? a : b; }
};

/// Counting is quadratic in a group's size. Up to here, it still beats a radix sort.
inline constexpr Position largest_small_group = 256;

/// The worst that is left among the groups.
enum Ties : Position { no_ties, small_ties, large_ties };

/// The worst among the rows of one word. A large group holds the first row of some word.
struct TiesInWord {
    GroupsView groups;

    __device__ Position operator()(Position word) const {
        if (groups.heads[word] == ~HeadWord{0}) {
            return no_ties;
        }
        const Group group = groups.around(word * rows_per_word);
        return group.size() > largest_small_group ? large_ties : small_ties;
    }
};

/// A thread for each row, and a warp for each word of `heads`.
template <class IsHead>
__global__ void vote_on_heads(Position rows, IsHead is_head, DeviceSpan<HeadWord> heads) {
    const Position row = blockIdx.x * blockDim.x + threadIdx.x;
    const HeadWord word = __ballot_sync(~0U, row == 0 || row >= rows || is_head(row));
    if (row % rows_per_word == 0 && row / rows_per_word < heads.size) {
        heads[row / rows_per_word] = word;
    }
}

/// Owns the groups. Call mark_heads() first, and apply_splits() before anything else.
class Groups {
public:
    Groups(Scratch& scratch, std::size_t rows)
        : scratch_(scratch),
          rows_(rows),
          heads_(scratch, rows / rows_per_word + 1),
          next_heads_(scratch, heads_.span().size),
          last_head_(scratch, heads_.span().size),
          first_head_(scratch, heads_.span().size) {}

    [[nodiscard]] GroupsView view() const {
        return {heads_.span(), next_heads_.span(), last_head_.span(), first_head_.span()};
    }

    /// Asks `is_head(row)` of every row but the first, on the device.
    template <class IsHead>
    void mark_heads(IsHead is_head) {
        vote_on_heads<<<divide_up(rows_ + 1, block_size), block_size>>>(rows_, is_head,
                                                                        next_heads_.span());
        check_launch();
    }

    /// Late rounds have so little to do that each wait for the device shows. This is their only
    /// one.
    [[nodiscard]] Ties worst_ties() const {
        return static_cast<Ties>(thrust::transform_reduce(
            without_waiting(scratch_), Indices(0), Indices(heads_.span().size), TiesInWord{view()},
            Position{no_ties}, Larger()));
    }

    void apply_splits() {
        const GroupsView groups = view();
        for_each_index(groups.heads.size, [=] __device__(Position word) {
            const HeadWord bits = groups.next_heads[word];
            const Position row = word * rows_per_word;
            groups.heads[word] = bits;
            groups.last_head[word] = bits != 0 ? row + highest_bit(bits) : 0;
            groups.first_head[word] = bits != 0 ? row + lowest_bit(bits) : ~Position{0};
        });
        thrust::inclusive_scan(without_waiting(scratch_), last_head_.begin(), last_head_.end(),
                               last_head_.begin(), Larger());
        const auto backwards = thrust::make_reverse_iterator(first_head_.end());
        thrust::inclusive_scan(without_waiting(scratch_), backwards, backwards + groups.heads.size,
                               backwards, Smaller());
    }

private:
    Scratch& scratch_;
    std::size_t rows_;
    ScratchArray<HeadWord> heads_;
    ScratchArray<HeadWord> next_heads_;
    ScratchArray<Position> last_head_;
    ScratchArray<Position> first_head_;
};

}  // namespace strand::suffix_sort
