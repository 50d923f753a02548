/// \file
/// `--hostfile` and `--launcher`.
#pragma once

#include "grader/apps/cli/request.hpp"
#include "grader/core/check/workshop.hpp"

namespace strand::cli {

/// If the request names a hostfile or a launcher, has `workshop` start its ranks that way, and
/// warns that they are not confined.
void apply_cluster_options(const Request& request, Workshop& workshop);

}  // namespace strand::cli
