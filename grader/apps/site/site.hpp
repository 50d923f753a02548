/// \file
/// `strand docs`: the manual, the handouts and the API as one Doxygen site.
#pragma once

#include <string>
#include <vector>

#include "grader/core/course/course.hpp"
#include "grader/core/course/sources.hpp"

namespace strand::site {

struct SiteOptions {
    fs::path out;
    /// Make it of what a bundle would hold. A course without references has no more than that.
    bool for_students = false;
    std::vector<std::string> allowed_quotes = {};  ///< As for a bundle.
};

/// What the site holds: the README, the handouts, the manual, the API, and all that they link to.
struct Contents {
    FileSet input;      ///< For Doxygen: pages and headers.
    FileSet downloads;  ///< Pictures and data, by their path in the site.
};

/// Reads each file from the first of `roots` that has it. Throws InputError for a dead link.
Contents gather_contents(const std::vector<fs::path>& roots,
                         const std::vector<Assignment>& assignments);

/// Writes the site, in place of an earlier one, and returns warnings for the user. Throws
/// InputError, and leaves the earlier one, for a dead link or any warning of Doxygen's.
std::vector<std::string> build_site(const Course& course, const SiteOptions& options);

}  // namespace strand::site
