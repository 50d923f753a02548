/// @file
/// All of CUB that the simulator has.
#pragma once

#include <cub/detail/all.cuh>  // The build lists every stand-in there.

// What CUDA 13's header brings in besides, and programs therefore forget to include.
#include <cuda/atomic>
#include <cuda/std/array>
#include <iostream>

// clang-format off
#include <strand_sim/thrust/enter.inc>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <strand_sim/thrust/leave.inc>
// clang-format on
