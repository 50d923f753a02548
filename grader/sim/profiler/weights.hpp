/// \file
/// What g++'s basic blocks would cost on a GPU, judged from its dump of the optimised program.
///
/// The dump is the same for every CPU, and tells the program's own statements from those that the
/// simulator has added. What nvcc would do beyond g++ is allowed for by rule: it unrolls a loop of
/// a known length, keeps an array in registers if all its indices are then known, and joins some
/// pairs of operations into one.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace strand::sim {

/// The members are those of a BlockWeight.
struct Weight {
    double instructions = 0;
    double waits = 0;
    double local_accesses = 0;
    double branches = 0;
    bool marks_loop = false;  ///< The profiler must hear of it even if it is free.
};

/// By a function's symbol: one for each of its calls of the profiler, in the order of the dump.
/// Only what kernels call is weighed. The list of a function that counts as one instruction is
/// empty.
using Weights = std::map<std::string, std::vector<Weight>, std::less<>>;

Weights weigh(std::string_view dump);

/// Assembly from `g++ -dp`, with a BlockWeight for each call of the profiler, or without the call.
std::string with_weights(std::string_view assembly, const Weights& weights);

}  // namespace strand::sim
