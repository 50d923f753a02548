/// \file
/// `strand docs`: the manual, the handouts and the API as one Doxygen site.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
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

/// Gives the address in the site for one that a page uses on this line, or `@ref PATH` for a
/// header, whose address only Doxygen knows.
using Relink = std::function<std::string(std::string_view address, int line)>;

/// `text` in lower case, with a hyphen for all that may not stand in a Doxygen label.
std::string as_label(std::string_view text);

/// The label of the heading that `#anchor` leads to on the page labelled `page`.
std::string heading_label(std::string_view page, std::string anchor);

struct Page {
    std::string text;
    std::set<std::string> headings;  ///< Their labels.
};

/// Doxygen reads Markdown in a way of its own, so it gets only the headings and the code, and the
/// rest as finished HTML. `title` serves if the page does not start with one.
Page for_doxygen(std::string_view markdown, const std::string& label, const std::string& title,
                 const Relink& relink);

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
