/// \file
/// A course with one tiny assignment, and a generated class for it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/apps/classroom/download.hpp"
#include "grader/core/check/programs/sum_course.hpp"
#include "grader/support/process.hpp"

namespace strand::classroom::testing {

using strand::testing::right_solution;
using strand::testing::solution_with;
using strand::testing::wrong_solution;

class TestCourse {
public:
    /// It lies in the same place each time, so that its judge is built once.
    explicit TestCourse(const std::string& settings = "");

    [[nodiscard]] const fs::path& root() const { return root_; }
    /// `strand grade sum ARGUMENTS`.
    [[nodiscard]] Command grade(std::vector<std::string> arguments) const;

private:
    fs::path root_;
    FileLock lock_;
};

/// The bytes of a zip or tar.gz file of these files.
std::string packed(const FileSet& files, const std::string& extension = ".zip");

/// The bytes of an archive that holds what Strand itself would never pack. A file whose contents
/// start with "-> " becomes a link.
std::string raw_zip(const FileSet& files);

/// A student of the generated class.
struct Pupil {
    std::string id;
    std::string name;
    FileSet files;
    std::string expected;  ///< "verdict score status".
    bool late = false;
};

std::vector<Pupil> generate_class(int size);

/// Writes the hand-ins and roster.csv as `platform` gives them. Returns where the hand-ins are.
fs::path write_class(const std::vector<Pupil>& pupils, Platform platform, const fs::path& folder);

/// For each id in a grades.csv, these columns with a space between them.
std::map<std::string, std::string> read_grades(const fs::path& file,
                                               const std::vector<std::string_view>& columns = {
                                                   "verdict", "score", "status"});

std::map<std::string, std::string> expected_grades(const std::vector<Pupil>& pupils);

}  // namespace strand::classroom::testing
