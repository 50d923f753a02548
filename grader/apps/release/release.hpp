/// \file
/// The forms in which a course is handed on: handouts, a bundle for students, a folder to work in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/core/course/course.hpp"
#include "grader/core/course/sources.hpp"

namespace strand {

/// `handout` with its marks block written anew, or nothing if it has none. Throws InputError for
/// an unmatched marker.
std::optional<std::string> with_current_marks(const Assignment& assignment,
                                              std::string_view handout);

struct BundleOptions {
    std::vector<std::string> allowed_quotes;  ///< Files that show part of an answer on purpose.
    bool no_timing = false;                   ///< Measure no speed-ups over the serial solution.
    bool prebuilt = false;                    ///< Include each target rung as a program.
};

/// All that it takes to do and check the assignments, and none of the answers.
struct Bundle {
    FileSet files;
    std::vector<std::string> warnings;
};

struct Leak {
    fs::path file;
    int line = 0;
    std::string what;  ///< Such as "repeats reference/NAME/baseline.cpp:12".
};

/// Every place in `files` that repeats code of a TODO or SOLUTION region of any assignment, or
/// holds the secret seed. The other rungs may share code with the grader, drivers, judges and
/// skeletons, so they are looked for only in the remaining files.
std::vector<Leak> find_leaks(const Course& course, const FileSet& files);

/// Throws InputError, naming each place, if one of them would give an answer away.
FileSet files_for_students(const Course& course, const std::vector<Assignment>& assignments,
                           const std::vector<std::string>& allowed_quotes);

/// Adds `targets/NAME`, with which students can compare although they lack the target's source.
/// What this machine cannot measure is explained in a warning.
void record_target(const Assignment& assignment, const BundleOptions& options, Bundle& bundle);

/// The files for students, and the record of each target rung.
Bundle make_bundle(const Course& course, const std::vector<Assignment>& assignments,
                   const BundleOptions& options);

/// Copies `assignments` of `source` into `folder`, with their references if this user can read
/// them. `folder` is new, empty or a course already; no file in it is ever changed. Returns the
/// number of files added.
std::size_t lay_out_course(const Course& source, const std::vector<Assignment>& assignments,
                           const fs::path& folder);

}  // namespace strand
