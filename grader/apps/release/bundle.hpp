/// \file
/// The student bundle: all that it takes to do and check the assignments, and none of the answers.
#pragma once

#include <string>
#include <vector>

#include "grader/apps/release/recording.hpp"
#include "grader/core/course/course.hpp"

namespace strand {

struct BundleOptions {
    RecordingOptions recording = {};
    std::vector<std::string> allowed_quotes =
        {};  ///< Files that show part of an answer on purpose.
};

struct Bundle {
    FileSet files;
    std::vector<std::string> warnings;
};

/// Throws InputError, naming each place, if one of them would give an answer away.
FileSet files_for_students(const Course& course, const std::vector<Assignment>& assignments,
                           const std::vector<std::string>& allowed_quotes);

/// Those files, and what is recorded of each target rung.
Bundle make_bundle(const Course& course, const std::vector<Assignment>& assignments,
                   const BundleOptions& options);

}  // namespace strand
