/// @file
/// Thrust draws normal numbers by one method under nvcc and by another elsewhere. This chooses
/// nvcc's, so that a seed gives the numbers that it gives on a GPU.
#pragma once

// clang-format off
#include <strand_sim/thrust/enter.inc>
#include_next <thrust/random/detail/normal_distribution_base.h>
#include <strand_sim/thrust/leave.inc>
// clang-format on

template <class Real>
    requires std::is_same_v<Real, float> || std::is_same_v<Real, double>
struct thrust::random::detail::normal_distribution_base<Real> {
    using type = normal_distribution_nvcc<Real>;
};
