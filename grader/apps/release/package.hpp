/// \file
/// Writes a set of files for others to use: as a folder, or as an archive.
#pragma once

#include "grader/core/course/sources.hpp"

namespace strand {

/// Makes `folder`, which appears only once it is whole. Scripts and programs in it can be run.
void write_package(const FileSet& files, const fs::path& folder);

/// Throws InputError unless `folder` is new or empty. Call it before the work begins.
void require_place_for_folder(const fs::path& folder);

/// Makes a zip file of them in one step. Throws InputError if it cannot be written there.
void zip_package(const FileSet& files, const fs::path& archive);

/// Throws InputError unless a file can be written at `archive`. Call it before the work begins.
void require_place_for_zip(const fs::path& archive);

}  // namespace strand
