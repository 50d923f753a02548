// Doubling for only a third of the suffixes, chosen so that they decide the order of the rest.
//
// A suffix is a *sample* if its position is 0, 1, 3 or 7 modulo 12. Those four are a difference
// cover (the idea is Burkhardt and Karkkainen's): from any two positions, some step below 12 leads
// to two samples at once.
//
//     from position 2    . S . . . S . . . . S S
//     from position 9    . . . S S . S . . . S .      a step of 10 leads to 12 and 19
//
// Suffixes that the first sort leaves tied agree in at least 12 letters, so they are in the order
// of those two samples. The rounds of doubling, with their random reads, shrink to a third, and one
// last round sorts every group completely.
#include "first_sort.cuh"
#include "split_groups.cuh"
#include "untimed_stages.cuh"

namespace strand::suffix_sort {
namespace {

constexpr Position period = 12;  // No more than the fewest letters that a first key holds.
constexpr Position samples_per_period = 4;
constexpr std::uint32_t cover = 1 << 0 | 1 << 1 | 1 << 3 | 1 << 7;

/// The samples at a position and just after it. Samples are numbered in the order of the text.
struct alignas(8) Window {
    Position first;       ///< The number of the first: how many lie before the position.
    std::uint32_t steps;  ///< Bit i is set if a step of i leads to a sample.

    [[nodiscard]] __device__ bool starts_at_sample() const { return (steps & 1) != 0; }

    /// How many of its samples come before the first step that also suits `other`.
    [[nodiscard]] __device__ Position meeting_with(Window other) const {
        const std::uint32_t common = steps & other.steps;
        return __popc(steps & (common - 1) & ~common);
    }
};

__host__ __device__ Window window_at(Position position) {
    const Position phase = position % period;
    const Position before =
        (phase > 0 ? 1 : 0) + (phase > 1 ? 1 : 0) + (phase > 3 ? 1 : 0) + (phase > 7 ? 1 : 0);
    return {position / period * samples_per_period + before, (cover | cover << period) >> phase};
}

/// Lists the samples by number, in the order that the first sort gave them, and marks their groups.
void extract_samples(DeviceSpan<const Position> suffixes, GroupsView groups,
                     DeviceSpan<Position> samples, Groups& sample_groups, Scratch& scratch) {
    const ScratchArray<Position> row_array(scratch, samples.size);
    const auto rows = row_array.span();
    thrust::copy_if(
        without_waiting(scratch), Indices(0), Indices(suffixes.size), suffixes.data, rows.data,
        [] __device__(Position suffix) -> bool { return window_at(suffix).starts_at_sample(); });
    for_each_index(samples.size, [=] __device__(Position index) {
        samples[index] = window_at(suffixes[rows[index]]).first;
    });
    sample_groups.mark_heads([=] __device__(Position index) -> bool {
        return groups.around(rows[index]).first > rows[index - 1];
    });
    sample_groups.apply_splits();
}

/// Gives the samples distinct `ranks`. The `suffixes` are sorted by `length` letters.
void rank_samples(DeviceSpan<const Position> suffixes, GroupsView groups, Position length,
                  DeviceSpan<Rank> ranks, Scratch& scratch) {
    const ScratchArray<Position> samples(scratch, ranks.size);
    Groups sample_groups(scratch, ranks.size);
    extract_samples(suffixes, groups, samples.span(), sample_groups, scratch);
    // Whole periods lead from sample to sample, so their numbers serve as positions.
    split_all_groups(samples.span(), ranks, sample_groups, length / period * samples_per_period,
                     scratch);
}

/// Moves each suffix of a small group to its final row, by counting the smaller ones.
void finish_small_groups(DeviceSpan<Position> suffixes, GroupsView groups,
                         DeviceSpan<const Rank> ranks, Scratch& scratch) {
    const ScratchArray<Position> unsorted_array(scratch, suffixes.size);
    const ScratchArray<Window> window_array(scratch, suffixes.size);
    const auto unsorted = unsorted_array.span();
    const auto windows = window_array.span();
    for_each_index(suffixes.size, [=] __device__(Position row) {
        const Position suffix = suffixes[row];
        unsorted[row] = suffix;
        windows[row] = window_at(suffix);
    });

    for_each_index(suffixes.size, [=] __device__(Position row) {
        const Group group = groups.around(row);
        if (!is_small_tie(group)) {
            return;
        }
        // The one random read. The others' ranks are then in the cache, fetched by their threads.
        const Window own = windows[row];
        const uint4 held{ranks[own.first], ranks[own.first + 1], ranks[own.first + 2],
                         ranks[own.first + 3]};
        Position new_row = group.first;
        for (Position other_row = group.first; other_row < group.end; ++other_row) {
            const Window other = windows[other_row];
            const Position slot = own.meeting_with(other);
            const Rank even = slot < 2 ? held.x : held.z;
            const Rank odd = slot < 2 ? held.y : held.w;
            const Rank own_rank = slot % 2 == 0 ? even : odd;
            new_row += ranks[other.first + other.meeting_with(own)] < own_rank ? 1 : 0;
        }
        suffixes[new_row] = unsorted[row];
    });
}

/// Orders keys that hold a group's first row above a suffix.
struct MemberLess {
    DeviceSpan<const Rank> ranks;

    __device__ bool operator()(Key a, Key b) const {
        if (a >> 32 != b >> 32) {
            return a < b;
        }
        const Window at_a = window_at(static_cast<Position>(a));
        const Window at_b = window_at(static_cast<Position>(b));
        return ranks[at_a.first + at_a.meeting_with(at_b)] <
               ranks[at_b.first + at_b.meeting_with(at_a)];
    }
};

/// The same for large groups, by a merge sort. A comparison takes constant time.
void finish_large_groups(DeviceSpan<Position> suffixes, GroupsView groups,
                         DeviceSpan<const Rank> ranks, Scratch& scratch) {
    const ScratchArray<Position> row_array(scratch, suffixes.size);
    const auto rows = list_large_groups(groups, suffixes.size, row_array.span(), scratch);
    const ScratchArray<Key> member_array(scratch, rows.size);
    const auto members = member_array.span();
    for_each_index(rows.size, [=] __device__(Position index) {
        members[index] = Key{groups.around(rows[index]).first} << 32 | suffixes[rows[index]];
    });
    thrust::sort(without_waiting(scratch), member_array.begin(), member_array.end(),
                 MemberLess{ranks});
    for_each_index(rows.size, [=] __device__(Position index) {
        suffixes[rows[index]] = static_cast<Position>(members[index]);
    });
}

}  // namespace

void build_suffix_array(Text text, DeviceSpan<Position> suffixes, Scratch& scratch) {
    Groups groups(scratch, text.size);
    const Position length = sort_by_first_letters(text, suffixes, groups, scratch);
    const Ties ties = groups.worst_ties();
    if (ties == no_ties) {
        return;
    }
    const ScratchArray<Rank> ranks(scratch, window_at(text.size).first);
    rank_samples(suffixes, groups.view(), length, ranks.span(), scratch);
    finish_small_groups(suffixes, groups.view(), ranks.span(), scratch);
    if (ties == large_ties) {
        finish_large_groups(suffixes, groups.view(), ranks.span(), scratch);
    }
}

}  // namespace strand::suffix_sort
