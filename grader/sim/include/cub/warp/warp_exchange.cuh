/// @file
/// Stand-in for `cub::WarpExchange`.
#pragma once

#include "../detail/exchange.cuh"

namespace cub {

template <class T, int Items, int Threads = 32>
using WarpExchange = detail::Exchanger<T, detail::WarpTeam<Threads>, Items>;

}  // namespace cub
