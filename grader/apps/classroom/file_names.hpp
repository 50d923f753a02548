/// \file
/// What the name of a handed-in file says of it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace strand::classroom {

/// Folders that tools fill with thousands of files, none of them the student's.
inline const std::vector<std::string> tool_folders = {
    ".git", ".venv", "venv", "site-packages", "__pycache__", "node_modules", "CMakeFiles"};

bool is_tool_folder(const std::filesystem::path& name);

/// Whether an operating system, an editor or a build tool left it there.
bool is_litter(const std::filesystem::path& name);

/// Whether it may be a solution: C++ or CUDA, and no header.
bool is_source(const std::filesystem::path& name);

bool is_header(const std::filesystem::path& name);

/// Whether it is for people to read. Some of these are zip files inside.
bool is_document(const std::filesystem::path& name);

/// Whether it may be a figure of a write-up.
bool is_picture(const std::filesystem::path& name);

/// Whether it is named as an archive, or as a single compressed file.
bool has_archive_name(const std::filesystem::path& name);

/// Whether it is named as a single compressed file, as reads.fq.gz is.
bool is_compressed_file(const std::filesystem::path& name);

/// The name with one, two and so on less of the "-1", "-UUID" or " (1)" that platforms and
/// browsers add to a second copy.
std::vector<std::string> former_names(std::string name);

/// The name without any of those.
std::string without_copy_suffix(const std::string& name);

/// The name up to its first dot.
std::string first_stem(const std::string& name);

/// Whether a student's folder can have this name.
bool is_usable_id(const std::string& id);

/// `text` made into such a name.
std::string as_id(const std::string& text);

}  // namespace strand::classroom
