/// \file
/// `strand docs`: the manual, the handouts and the API as one Doxygen site.
#pragma once

#include <string>
#include <vector>

#include "grader/core/course/course.hpp"

namespace strand::site {

struct SiteOptions {
    fs::path out;
    /// Make it of what a bundle would hold. A course without references has no more than that.
    bool for_students = false;
    std::vector<std::string> allowed_quotes = {};  ///< As for a bundle.
};

/// Writes the site, in place of an earlier one, and returns warnings for the user. Throws
/// InputError, and leaves the earlier one, for a dead link or any warning of Doxygen's.
std::vector<std::string> build_site(const Course& course, const SiteOptions& options);

}  // namespace strand::site
