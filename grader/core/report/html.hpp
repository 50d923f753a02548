/// \file
/// Reports as self-contained pages.
#pragma once

#include <string>

#include "grader/core/report/page/elements.hpp"
#include "grader/core/report/report.hpp"

namespace strand {

/// `preface` follows the heading.
std::string to_html(const Report& report, const Markup& preface = {});

}  // namespace strand
