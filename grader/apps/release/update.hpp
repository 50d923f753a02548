/// \file
/// Brings a later bundle into a student's copy. Getting the bundle and applying it are two steps,
/// so that it may come from anywhere.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/apps/release/bundle_record.hpp"
#include "grader/core/course/sources.hpp"

namespace strand {

/// A bundle that has been read, and found whole. Of `skeletons/` it holds only the Makefiles.
struct IncomingBundle {
    FileSet files;
    BundleRecords records;
};

/// Reads a folder or an archive that `strand release` made. Throws InputError for anything else.
IncomingBundle read_bundle(const fs::path& source);

/// What an update did. Paths are from the top of the copy.
struct Update {
    /// By assignment: a sentence for each change.
    std::map<std::string, std::vector<std::string>> changes;
    std::size_t files_changed = 0;
    bool grader_changed = false;
    /// The parts that the copy has from a later release, and kept. The frame's name is empty.
    std::vector<std::string> newer_here;
    /// Files of the course that the student has changed, and the bundle has not. They stay.
    std::vector<fs::path> edits_kept;
    /// Files that were replaced although the student may have changed them, and where they are now.
    std::vector<fs::path> set_aside;
    fs::path aside;
    std::string tidied;  ///< A line on the files that the course has dropped, if there were any.
};

/// Makes the course's files in `copy` those of `bundle`. All of them are first laid out in a folder
/// that appears in one step, so a kill leaves the old copy, or one that finish_update() completes.
/// Below `skeletons/` it only adds files, and renews a solution that is still the bare skeleton.
/// Throws InputError, having changed nothing, if `copy` is no student's or cannot be written in.
Update apply_bundle(const Course& copy, IncomingBundle bundle);

/// Completes an update that was cut short. Returns whether there was one.
bool finish_update(const Course& copy);

}  // namespace strand
