/// \file
/// Doubling that splits each group of tied suffixes where it lies.
#pragma once

#include <thrust/copy.h>
#include <thrust/sort.h>

#include <algorithm>
#include <bit>
#include <cub/device/device_radix_sort.cuh>

#include "groups.cuh"

namespace strand::suffix_sort {

/// What one round works on. Its suffixes are sorted by `length` letters, and ranked by as many.
struct Round {
    DeviceSpan<Position> suffixes;
    DeviceSpan<Rank> ranks;
    GroupsView groups;
    Position length;

    [[nodiscard]] __device__ Rank rank_ahead(Position suffix) const {
        return suffix + length < ranks.size ? ranks[suffix + length] : 0;
    }
};

__device__ inline bool is_small_tie(Group group) {
    return group.size() > 1 && group.size() <= largest_small_group;
}

/// Gives every suffix the rank of its group.
///
/// Four bytes written at random cost device memory a whole sector, read and written. One radix
/// pass over the top bits of the positions gathers the writes into windows that the cache holds.
inline void rank_all(Round round, Scratch& scratch) {
    const auto count = static_cast<Position>(round.suffixes.size);
    const ScratchArray<Rank> by_row_array(scratch, count);
    const ScratchArray<Rank> by_window_array(scratch, count);
    const ScratchArray<Position> destination_array(scratch, count);
    const auto by_row = by_row_array.span();
    const auto by_window = by_window_array.span();
    const auto destinations = destination_array.span();
    for_each_index(count,
                   [=] __device__(Position row) { by_row[row] = round.groups.around(row).rank(); });

    constexpr int bits_per_pass = 8;
    const int end_bit = std::max<int>(std::bit_width(count), bits_per_pass);
    std::size_t bytes = 0;
    const auto partition = [&](void* temporary) {
        check_cuda(cub::DeviceRadixSort::SortPairs(temporary, bytes, round.suffixes.data,
                                                   destinations.data, by_row.data, by_window.data,
                                                   count, end_bit - bits_per_pass, end_bit));
    };
    partition(nullptr);  // Only asks how much memory it needs.
    partition(ScratchArray<char>(scratch, bytes).begin());

    for_each_index(count, [=] __device__(Position index) {
        round.ranks[destinations[index]] = by_window[index];
    });
}

/// Sorts and splits the small groups, and updates their ranks.
inline void split_small_groups(Round round, Scratch& scratch) {
    const ScratchArray<Rank> key_array(scratch, round.suffixes.size);
    const ScratchArray<Position> unsorted_array(scratch, round.suffixes.size);
    const auto keys = key_array.span();
    const auto unsorted = unsorted_array.span();

    // All ranks are read before any is changed.
    for_each_index(round.suffixes.size, [=] __device__(Position row) {
        if (is_small_tie(round.groups.around(row))) {
            const Position suffix = round.suffixes[row];
            unsorted[row] = suffix;
            keys[row] = round.rank_ahead(suffix);
        }
    });

    for_each_index(round.suffixes.size, [=] __device__(Position row) {
        const Group group = round.groups.around(row);
        if (!is_small_tie(group)) {
            return;
        }
        const Rank key = keys[row];
        Group part{group.first, group.first};
        Position new_row = group.first;
        for (Position other = group.first; other < group.end; ++other) {
            const Rank other_key = keys[other];
            part.first += other_key < key ? 1 : 0;
            part.end += other_key <= key ? 1 : 0;
            new_row += other_key < key + (other < row ? 1 : 0) ? 1 : 0;
        }
        if (new_row != row) {
            round.suffixes[new_row] = unsorted[row];
        }
        if (new_row == part.first && new_row != group.first) {
            round.groups.split_at(new_row);
        }
        if (part.rank() != group.rank()) {
            round.ranks[unsorted[row]] = part.rank();
        }
    });
}

/// Lists the rows of the large groups at the start of `rows`, and returns that list.
inline DeviceSpan<Position> list_large_groups(GroupsView groups, std::size_t row_count,
                                              DeviceSpan<Position> rows, Scratch& scratch) {
    const Position* const end =
        thrust::copy_if(without_waiting(scratch), Indices(0), Indices(row_count), rows.data,
                        [=] __device__(Position row) -> bool {
                            return groups.around(row).size() > largest_small_group;
                        });
    return rows.subspan(0, end - rows.data);
}

/// Sorts and splits the groups at `rows`, and leaves their ranks as they were. Two stable sorts by
/// one rank each, the less significant first, take less memory than one sort by both.
inline void split_large_groups(Round round, DeviceSpan<const Position> rows, Scratch& scratch) {
    const ScratchArray<Rank> key_array(scratch, rows.size);
    const ScratchArray<Position> member_array(scratch, rows.size);
    const auto keys = key_array.span();
    const auto members = member_array.span();
    const auto sort_members = [&] {
        thrust::stable_sort_by_key(without_waiting(scratch), key_array.begin(), key_array.end(),
                                   members.data);
    };

    for_each_index(rows.size, [=] __device__(Position index) {
        const Position suffix = round.suffixes[rows[index]];
        members[index] = suffix;
        keys[index] = round.rank_ahead(suffix);
    });
    sort_members();
    for_each_index(rows.size,
                   [=] __device__(Position index) { keys[index] = round.ranks[members[index]]; });
    sort_members();

    for_each_index(rows.size, [=] __device__(Position index) {
        round.suffixes[rows[index]] = members[index];
        if (index > 0 && round.rank_ahead(members[index - 1]) != round.rank_ahead(members[index])) {
            round.groups.split_at(rows[index]);
        }
    });
}

/// Doubles until no tie is left, and leaves distinct `ranks`. On entry the `suffixes` are sorted by
/// at least `length` letters, and their `groups` are up to date.
inline void split_all_groups(DeviceSpan<Position> suffixes, DeviceSpan<Rank> ranks, Groups& groups,
                             Position length, Scratch& scratch) {
    Round round{suffixes, ranks, groups.view(), length};
    rank_all(round, scratch);

    // Groups only shrink, so each round's list fits where the last one's was.
    const ScratchArray<Position> row_array(scratch, suffixes.size);
    auto large_rows = row_array.span();
    for (Ties ties = groups.worst_ties(); ties != no_ties; ties = groups.worst_ties()) {
        if (ties == small_ties) {
            large_rows = {};
        } else {
            large_rows = list_large_groups(round.groups, suffixes.size, large_rows, scratch);
            split_large_groups(round, large_rows, scratch);
        }
        split_small_groups(round, scratch);
        groups.apply_splits();
        for_each_index(large_rows.size, [=] __device__(Position index) {
            const Position row = large_rows[index];
            round.ranks[round.suffixes[row]] = round.groups.around(row).rank();
        });
        round.length *= 2;
    }
}

}  // namespace strand::suffix_sort
