/// \file
/// The part of `course.toml` that bears on how a solution is checked. Students' copies have it too.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/course/technology.hpp"
#include "grader/core/course/toml_table.hpp"

namespace strand {

struct CheckSettings {
    /// Checks without which a mark may close, where they cannot run.
    std::vector<std::string> accept_without = {};
    std::vector<std::string> sandbox_paths = {};
    std::vector<std::string> sandbox_variables = {};
    /// All of the file, in which each technology has a table.
    TomlTable file = {};
};

/// The keys of `course.toml` that belong to this part.
std::vector<std::string> check_settings_keys(const Catalogue& catalogue);

/// The defaults if the course has no such file. Throws InputError, naming the line at fault.
CheckSettings read_check_settings(const std::filesystem::path& course_root);

/// A `course.toml` with this part alone; nothing if the course sets none of it.
std::optional<std::string> public_course_settings(const std::filesystem::path& course_root,
                                                  const Catalogue& catalogue);

}  // namespace strand
