/// \file
/// Where an assignment keeps its sources, and a source together with the headers that it includes.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "grader/core/course/assignment.hpp"

namespace strand {

/// Files by path, with their contents.
using FileSet = std::map<fs::path, std::string>;

/// The names that `source` includes in quotes, as parts of it.
std::vector<std::string_view> quoted_includes(std::string_view source);

/// `source` and all that it includes in quotes, looked for beside the including file and then in
/// `include_path`. For Strand's and the instructor's own code.
FileSet with_includes(const fs::path& source, const std::vector<fs::path>& include_path);

/// The source of the driver, the judge or a peer that `assignment.toml` calls `name`: a path from
/// the assignment's folder. Where that is absent, the same below `grading/`, so that an assignment
/// which names "../shared/x" still finds it now that it is `../shared/grading/x`.
fs::path grading_file(const Assignment& assignment, const std::string& name);

/// The folders of the course in which the driver, the judge and peers find their headers.
std::vector<fs::path> grading_include_path(const Assignment& assignment);

/// A snapshot of a solution: what is compiled is what was hashed, whatever happens to the files.
struct Submission {
    std::string label;  ///< For people: a rung's name, or the path as it was given.
    fs::path main;      ///< A key of `files`.
    FileSet files;      ///< By relative path.
    bool is_reference = false;

    [[nodiscard]] std::string sha256() const;
};

/// Reads a solution and the headers that it includes from its own folder or below. The snapshot
/// is what Linux needs to compile them as Windows or macOS would: UTF-16 becomes UTF-8, and an
/// `#include` gets the letter case and the slashes of the file that it means. Throws InputError if
/// the solution is missing, a file is not text, or they are larger than any real solution.
Submission load_submission(const Assignment& assignment, const fs::path& file);

Submission load_rung(const Assignment& assignment, const std::string& rung);

/// A solution that exists only in memory.
Submission make_submission(const Assignment& assignment, const std::string& label,
                           std::string text);

/// The headers that a solution may include, by their path from `assignments/`: those at the top of
/// the assignment's folder and of its shared folders.
FileSet public_headers(const Assignment& assignment);

/// Paths and contents as one text, to be hashed.
std::string fingerprint(const FileSet& files);

/// Writes the files below `folder`.
void write_files(const FileSet& files, const fs::path& folder);

}  // namespace strand
