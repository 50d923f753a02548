/// \file
/// A course with one tiny assignment, and a generated class for it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grader/apps/classroom/download.hpp"
#include "grader/core/course/sources.hpp"
#include "grader/support/process.hpp"

namespace strand::classroom::testing {

/// The course's one assignment, `sum`, has 20 + 40 marks for correctness and 40 for speed.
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

/// A solution with this body for its one function, `sum(numbers, count)`.
std::string solution_with(const std::string& body);
std::string right_solution();
/// Passes the first stage only.
std::string wrong_solution();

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
