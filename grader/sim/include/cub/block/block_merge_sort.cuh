/// @file
/// Stand-in for `cub::BlockMergeSort`.
#pragma once

#include "../detail/team_sort.cuh"

namespace cub {

template <class Key, int X, int Items, class Value = NullType, int Y = 1, int Z = 1>
using BlockMergeSort = detail::MergeSorter<Key, Value, detail::BlockTeam<X, Y, Z>, Items>;

}  // namespace cub
