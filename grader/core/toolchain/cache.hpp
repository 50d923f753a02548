/// \file
/// Keeps what was built from trusted sources, so that a check compiles only the submission.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace strand {

/// The cache's folder for `recipe`, which must hold all that the contents depend on. If there is
/// none yet, `fill` makes its contents, while other threads and processes that want it wait.
/// Entries with the same `label` that have gone unused for a week are removed then.
std::filesystem::path cached(const std::string& label, const std::string& recipe,
                             const std::function<void(const std::filesystem::path&)>& fill);

/// Sizes and times of a file, or of all below a folder: a recipe's stand-in for their contents.
std::string stamp(const std::filesystem::path& path);

}  // namespace strand
