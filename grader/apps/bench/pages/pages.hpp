/// \file
/// Keeps the pages of docs/benchmarks in step with the reports that are stored beside them.
///
/// The report `MACHINE/NAME.json` fills the lines of `NAME.md` between `<!-- BEGIN MACHINE -->` and
/// `<!-- END MACHINE -->`, which are added if need be. All other text is left as it is.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "grader/core/report/report.hpp"

namespace strand::pages {

/// Files with their new contents, or with none if they are to be removed.
using Changes = std::map<std::filesystem::path, std::optional<std::string>>;

/// A report of `strand bench` as Markdown. Its charts go into `changes`, as files in the folder
/// `machine`.
std::string figures_of(const Report& report, const std::filesystem::path& machine,
                       Changes& changes);

/// Brings `folder` up to date, and returns what that took. Throws InputError, and changes nothing,
/// for a bad report or marker.
Changes update_pages(const std::filesystem::path& folder);

}  // namespace strand::pages
