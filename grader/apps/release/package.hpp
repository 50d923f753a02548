/// \file
/// Sets of files for others to use: what a student hands in, and any as a folder or an archive.
#pragma once

#include <vector>

#include "grader/core/course/sources.hpp"

namespace strand {

/// The write-up in `folder`: every file and folder whose name starts with `writeup` or `write-up`,
/// in any letter case, and `report.md`, `report.txt` or `report.pdf`.
std::vector<fs::path> find_write_up(const fs::path& folder);

/// The solution, under the name that the grader looks for, its headers, and the files and folders
/// of `write_up`. Throws InputError if they cannot stand together in one folder.
FileSet files_to_hand_in(const Assignment& assignment, const Submission& submission,
                         const std::vector<fs::path>& write_up);

/// `text` as one cell of a table in Markdown.
std::string table_cell(std::string_view text);

/// The same files, inside `folder`.
FileSet under(const fs::path& folder, const FileSet& files);

/// Absolute, with no links and no slash at its end.
fs::path real_folder(const fs::path& folder);
/// Whether anything has this name, even a link that leads nowhere.
bool is_there(const fs::path& path);
/// The first name in `folder` that is not taken, with 1, 2, ... between `stem` and `extension`.
fs::path first_free(const fs::path& folder, const std::string& stem, const std::string& extension);
/// Whether `folder` is new or empty.
bool is_vacant(const fs::path& folder);
/// Makes `folder` if need be. Throws InputError, naming `output`, if it cannot be written in.
void require_writable(const fs::path& folder, const fs::path& output);

/// Makes `folder`, which appears only once it is whole. Scripts and programs in it can be run.
void write_package(const FileSet& files, const fs::path& folder);

/// Throws InputError unless `folder` is new or empty. Call it before the work begins.
void require_place_for_folder(const fs::path& folder);

/// Makes a zip file of them in one step. Throws InputError if it cannot be written there.
void zip_package(const FileSet& files, const fs::path& archive);

/// Throws InputError unless a file can be written at `archive`. Call it before the work begins.
void require_place_for_zip(const fs::path& archive);

}  // namespace strand
