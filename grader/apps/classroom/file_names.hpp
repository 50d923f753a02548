/// \file
/// What the name of a handed-in file says of it.
#pragma once

#include <filesystem>
#include <string>

namespace strand::classroom {

/// Whether an operating system, an editor or a build tool left it there.
bool is_litter(const std::filesystem::path& name);

/// Whether it may be a solution: C++ or CUDA, and no header.
bool is_source(const std::filesystem::path& name);

/// Whether it is for people to read. Some of these are zip files inside.
bool is_document(const std::filesystem::path& name);

bool has_archive_name(const std::filesystem::path& name);

/// The name without the "-1", "-UUID" or " (1)" that platforms and browsers add to a second copy.
std::string without_copy_suffix(const std::string& name);

/// The name up to its first dot.
std::string first_stem(const std::string& name);

}  // namespace strand::classroom
