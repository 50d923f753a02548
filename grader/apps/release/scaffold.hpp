/// \file
/// Starts a new assignment from the small working ones in `tools/templates`.
#pragma once

#include <string>

#include "grader/core/course/course.hpp"

namespace strand {

/// Adds the three folders of an assignment for `kind`: "threads", "openmp", "mpi" or "cuda".
/// Throws InputError for a name that is unfit or taken. A failure leaves the course as it was.
Assignment scaffold_assignment(const Course& course, const std::string& name,
                               const std::string& kind);

}  // namespace strand
