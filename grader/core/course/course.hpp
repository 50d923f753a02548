/// \file
/// A course folder: the one that holds `assignments/`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/course/assignment.hpp"
#include "grader/core/course/course_settings.hpp"

namespace strand {

class Course {
public:
    /// `catalogue` is what its assignments may use.
    Course(const fs::path& root, Catalogue catalogue);

    /// The course that STRAND_COURSE names, else the nearest one at or above the current folder,
    /// else this program's own.
    static Course find(const Catalogue& catalogue);
    /// The course that this program was installed with, or built in.
    static Course own(const Catalogue& catalogue);

    [[nodiscard]] bool is_installed() const;
    /// Throws InputError for the installed course. Call it before writing into a course.
    void require_own_copy() const;

    [[nodiscard]] const fs::path& root() const { return root_; }
    /// Throws InputError for an unknown name.
    [[nodiscard]] Assignment assignment(const std::string& name) const;
    /// In the order of the course.
    [[nodiscard]] std::vector<Assignment> assignments() const;
    /// Those named, or all if none is. Throws InputError for an unknown name.
    [[nodiscard]] std::vector<Assignment> assignments(const std::vector<std::string>& wanted) const;
    /// What hidden cases are seeded with: STRAND_SEED, or `seed` in `course.toml`.
    [[nodiscard]] std::optional<std::string> secret() const;
    /// What `course.toml` says, or the defaults. Throws InputError, naming the line at fault.
    [[nodiscard]] CourseSettings settings() const;

private:
    [[nodiscard]] std::vector<std::string> names() const;

    fs::path root_;
    Catalogue catalogue_;
};

}  // namespace strand
