/// \file
/// Joins all that is known of the students: hand-ins, roster, times, extensions and points.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/apps/classroom/roster.hpp"
#include "grader/apps/classroom/student.hpp"

namespace strand::classroom {

class ClassList {
public:
    /// Everyone who handed something in or is on the roster, which may be null, as may
    /// `groups`. Throws InputError if it is in doubt how they are to be read.
    ClassList(Download download, const Roster* roster, const Roster* groups = nullptr);

    /// Adds, as they are, those whose id nobody has. Pointers to students do not survive it.
    void add_formers(std::vector<HandIn> formers);
    /// Lets a folder in `folder` stand in for what the student or group of its name handed in.
    void add_replacements(const fs::path& folder);
    /// Takes the times of those who have none yet, and the platform's extensions. Throws InputError
    /// for a time that is unreadable.
    void add_times(const Roster& times, const std::string& zone);
    void add_extensions(const Terms& terms);
    /// Works out how late each hand-in is. All times and extensions must have been added.
    void measure_delays(const Terms& terms, const CourseSettings& settings);

    /// By id, or else by a login or address in the roster. Null if nobody fits.
    [[nodiscard]] Student* find(const std::string& id);
    /// The same, but throws InputError, with `place` before its message.
    [[nodiscard]] Student& at(const std::string& id, const std::string& place = "");

    /// The student whom find() finds, or else all of the group that has this name.
    [[nodiscard]] std::vector<Student*> members(const std::string& id);
    /// All who share this student's hand-in, the student included.
    [[nodiscard]] std::vector<Student*> partners(Student& student);

    Platform platform;
    std::string description;  ///< What the download was taken for, as a sentence.
    std::vector<Student> students;
    std::vector<std::string> unknown;   ///< Those who handed in, and are not on the roster.
    std::vector<std::string> warnings;  ///< For the instructor, and about no single student.

private:
    void sort_and_index();
    [[nodiscard]] std::string describe() const;
    void measure_delay(const std::vector<Student*>& group, Moment due,
                       const CourseSettings& settings);

    RosterIndex index_;
    std::map<std::string, std::vector<std::size_t>> groups_;
    /// By id: extensions that the platform gave in words that cannot be read.
    std::map<std::string, std::string> unread_deadlines_;
    std::set<std::string> extended_by_course_;
};

}  // namespace strand::classroom
