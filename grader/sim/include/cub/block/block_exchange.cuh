/// @file
/// Stand-in for `cub::BlockExchange`.
#pragma once

#include "../detail/exchange.cuh"

namespace cub {

template <class T, int X, int Items, bool TimeSliced = false, int Y = 1, int Z = 1,
          int LegacyArch = 0>
using BlockExchange = detail::Exchanger<T, detail::BlockTeam<X, Y, Z>, Items>;

}  // namespace cub
