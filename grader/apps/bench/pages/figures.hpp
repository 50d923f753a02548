/// \file
/// A report of `strand bench` as Markdown tables and SVG charts.
#pragma once

#include <map>
#include <string>

#include "grader/core/report/report.hpp"

namespace strand::pages {

struct Figures {
    std::string markdown;
    std::map<std::string, std::string> charts;  ///< By the path that `markdown` shows them with.
};

/// The charts' paths start with `folder`.
Figures figures_of(const Report& report, const std::string& folder);

}  // namespace strand::pages
