/// @file
/// Stand-in for `cub::WarpMergeSort`.
#pragma once

#include "../detail/team_sort.cuh"

namespace cub {

template <class Key, int Items, int Threads = 32, class Value = NullType, int LegacyArch = 0>
using WarpMergeSort = detail::MergeSorter<Key, Value, detail::WarpTeam<Threads>, Items>;

}  // namespace cub
