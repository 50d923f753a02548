/// \file
/// Sorts a class's submissions, as a course platform gives them, by whoever handed them in.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/course/moment.hpp"
#include "grader/core/report/flag.hpp"
#include "grader/support/archive/archive.hpp"

namespace strand::classroom {

class Roster;

enum class Platform { folders, canvas, moodle, gradescope, prairielearn, classroom, server };

/// A file or folder that a student handed in.
struct Piece {
    fs::path source;
    fs::path name;            ///< Without what the platform added. Empty for a whole folder.
    std::string upload = {};  ///< The platform's number for it. A later one is higher.
    std::string owner = {};   ///< The platform's id of the student or group that it is filed under.
    bool is_spare = false;    ///< A solution may include it, but it is not the solution.
};

/// All that one student handed in.
struct HandIn {
    std::string id;
    std::string name;
    bool late = false;  ///< By the platform's word.
    std::vector<Piece> pieces = {};
    std::vector<RefusedEntry> refusals = {};  ///< What was left out of the download.
    std::vector<Flag> remarks = {};
    std::string group = {};  ///< If it is a group's work. Each member has a copy of the hand-in.
    /// Why it is not certain who handed this in, or when. They leave the mark open.
    std::vector<std::string> doubts = {};
    /// After the student's own deadline, as calendar_delay() counts. Absent if it is not known.
    std::optional<std::chrono::seconds> delay = {};
    std::optional<Moment> submitted = {};  ///< If the download says.
    std::string address = {};              ///< If the download says.
    /// Moodle's number for the group, if it files this under one. Empty for its default group.
    std::optional<std::string> moodle_group = {};
    bool is_joined = false;  ///< Several members handed in, and each one's pieces have a folder.
};

/// Whose work `--form` says that each hand-in is.
enum class Authors { unsaid, students, groups };

struct Download {
    Platform platform = Platform::folders;
    std::vector<HandIn> hand_ins;     ///< In order of id.
    std::vector<std::string> strays;  ///< Files that belong to no student.
    Authors authors = Authors::unsaid;
};

/// Reads a folder, or an archive, which is unpacked into `scratch`. `form` is one of form_names(),
/// or empty if the names of the files are to tell; the ids of `roster`, which may be null, help
/// with that. Throws InputError, also where two readings remain.
Download read_download(const fs::path& path, const fs::path& scratch, const std::string& form = "",
                       const Roster* roster = nullptr);

/// What `--form` may be.
std::vector<std::string> form_names();

/// The platform's name in `--form`.
std::string form_of(Platform platform);

/// As in "a Canvas download".
std::string title_of(Platform platform);

}  // namespace strand::classroom
