/// \file
/// What the site holds: the README, the handouts, the manual, the API, and all that they link to.
#pragma once

#include <vector>

#include "grader/core/course/sources.hpp"

namespace strand::site {

struct Contents {
    FileSet input;      ///< For Doxygen: pages and headers.
    FileSet downloads;  ///< Pictures and data, by their path in the site.
};

/// Reads each file from the first of `roots` that has it. Throws InputError for a dead link.
Contents gather_contents(const std::vector<fs::path>& roots,
                         const std::vector<Assignment>& assignments);

}  // namespace strand::site
