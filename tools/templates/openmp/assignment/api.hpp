/// \file
/// The two functions that a solution defines. README.md is the handout.
#pragma once

#include <span>
#include <vector>

#include "grader/harness/todo.hpp"
#include "problem.hpp"

namespace strand {

/// Writes the count for each of `numbers` into `counts`, which has the same size.
void count_range(std::span<const Number> numbers, std::span<Count> counts);

/// The count for each of `numbers`, found by OpenMP's threads, whose number is already set and may
/// exceed the number of numbers. This function is the one timed.
std::vector<Count> count_all(std::span<const Number> numbers);

}  // namespace strand
