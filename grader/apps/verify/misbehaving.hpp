/// \file
/// Solutions that attack the grader or the machine, for any assignment.
#pragma once

#include <vector>

#include "grader/apps/verify/specimens.hpp"

namespace strand {

/// The assignment with limits so low that reaching them is quick.
Assignment with_tight_limits(Assignment assignment);

std::vector<Specimen> misbehaving_specimens(const Assignment& assignment);

}  // namespace strand
