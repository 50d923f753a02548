/// \file
/// The forms in which a course is handed on: handouts, a bundle for students, a folder to work in.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/course/course.hpp"
#include "grader/core/course/sources.hpp"

namespace strand {

/// The Makefile of each of an assignment's three folders.
inline constexpr const char* one_line_makefile = "include ../../tools/assignment.mk\n";

/// The folder with Strand's own sources: the course's, or else the one that this program was
/// installed with or built in. Throws InputError if neither has them.
fs::path strand_sources(const Course& course);

/// The files below `folder` that are wanted, if it is there. All paths are from `root`.
FileSet read_tree(const fs::path& root, const fs::path& folder,
                  const std::function<bool(const fs::path&)>& is_wanted);

/// The sources of an assignment's driver, judge and peers, and all that they include, by their path
/// from the top of the course.
FileSet program_sources(const Assignment& assignment);

/// The handout, the driver, the judge, the samples and a skeleton made afresh.
FileSet assignment_files(const Assignment& assignment);

/// The grader without its tests, the students' pages of the manual, and the files of `assignments`.
FileSet allowed_files(const Course& course, const std::vector<Assignment>& assignments);

/// `handout` with its marks block written anew, or nothing if it has none. Throws InputError for
/// an unmatched marker.
std::optional<std::string> with_current_marks(const Assignment& assignment,
                                              std::string_view handout);

/// Whether the handout has a marks block that says something else than `assignment.toml`.
bool has_stale_marks(const Assignment& assignment);

/// Why an assignment must not go out: stale marks, and each input that its judge refuses to make.
std::vector<std::string> faults_of(const Assignment& assignment);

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

/// The files for students, and the records of the bundle and of each target rung. Throws InputError
/// if an assignment has faults.
Bundle make_bundle(const Course& course, const std::vector<Assignment>& assignments,
                   const BundleOptions& options);

/// The files for an archive. It has no `solution` files, so that it can be unpacked over a copy;
/// `make` or any command of Strand starts those that are missing.
FileSet without_solutions(FileSet files);

/// Copies `assignments` of `source` into `folder`, with their references if this user can read
/// them. `folder` is new, empty or a course already; no file in it is ever changed. Returns the
/// number of files added.
std::size_t lay_out_course(const Course& source, const std::vector<Assignment>& assignments,
                           const fs::path& folder);

}  // namespace strand
