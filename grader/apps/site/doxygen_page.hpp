/// \file
/// From Markdown as code hosts read it to a page for Doxygen.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace strand::site {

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

}  // namespace strand::site
