/// \file
/// Joins all that is known of the students: hand-ins, roster, times, extensions and points.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/apps/classroom/roster.hpp"
#include "grader/apps/classroom/student.hpp"

namespace strand::classroom {

class ClassList {
public:
    /// Everyone who handed something in or is on the roster, which may be null.
    ClassList(Download download, const Roster* roster);

    /// Lets a folder in `folder` stand in for what the student of its name handed in.
    void add_replacements(const fs::path& folder);
    /// Takes the times of those who have none yet. Throws InputError for one that is unreadable.
    void add_times(const Roster& times, const std::string& zone);
    void add_extensions(const Terms& terms);
    /// Throws InputError for an unknown id, and for a mark that is set twice.
    void add_awards(std::vector<Award> awards);

    /// By id, or else by a login or address in the roster. Null if nobody fits.
    [[nodiscard]] Student* find(const std::string& id);

    [[nodiscard]] Platform platform() const { return platform_; }
    [[nodiscard]] std::vector<Student>& students() { return students_; }
    [[nodiscard]] const std::vector<Student>& students() const { return students_; }
    /// Those who handed in, and are not on the roster.
    [[nodiscard]] const std::vector<std::string>& unknown() const { return unknown_; }
    /// What the instructor should know that is about no single student.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    void warn(std::string warning) { warnings_.push_back(std::move(warning)); }

private:
    void match(const Roster& roster);

    Platform platform_;
    std::vector<Student> students_;
    std::vector<std::string> unknown_;
    std::vector<std::string> warnings_;
    IdIndex ids_;
    IdIndex aliases_;
};

}  // namespace strand::classroom
