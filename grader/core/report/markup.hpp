/// \file
/// Text inside HTML and SVG.
#pragma once

#include <string>
#include <string_view>

namespace strand {

/// `text` as it must be written in a page or a drawing to stay text.
std::string escape_html(std::string_view text);

}  // namespace strand
