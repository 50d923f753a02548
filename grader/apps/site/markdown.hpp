/// \file
/// From Markdown as code hosts read it to Markdown as Doxygen reads it.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace strand::site {

/// Gives the address in the site for one that a page uses on this line.
using Relink = std::function<std::string(std::string_view address, int line)>;

/// `text` in lower case, with a hyphen for all that may not stand in a Doxygen label.
std::string as_label(std::string_view text);

/// The label of the heading that `#anchor` leads to on the page labelled `page`.
std::string heading_label(std::string_view page, std::string_view anchor);

/// Labels the page and its headings, passes its links through `relink`, and escapes what Doxygen
/// would take for a command. Lines keep their numbers, so that a warning names the right one.
std::string for_doxygen(std::string_view markdown, const std::string& label, const Relink& relink);

}  // namespace strand::site
