/// \file
/// Sorts a class's submissions, as a course platform gives them, by student.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "grader/support/files.hpp"

namespace strand::classroom {

class Roster;

enum class Platform { folders, canvas, moodle, gradescope, prairielearn, classroom };

/// A file or folder that a student handed in.
struct Piece {
    fs::path source;
    fs::path name;                ///< Without what the platform added. Empty for a whole folder.
    std::string attachment = {};  ///< Canvas's number for it.
};

/// All that one student handed in.
struct HandIn {
    std::string id;
    std::string name;
    bool late = false;  ///< By the platform's word.
    std::vector<Piece> pieces = {};
    std::vector<std::string> refusals = {};  ///< What was left out of the download, and why.
    std::vector<std::string> remarks = {};
    std::string group = {};  ///< If it is a group's work. Each member has a copy of the hand-in.
    /// Why it is not certain who handed this in, or when. They leave the mark open.
    std::vector<std::string> doubts = {};
    /// After the student's own deadline, as calendar_delay() counts. Absent if it is not known.
    std::optional<std::chrono::seconds> delay = {};
};

struct Download {
    Platform platform = Platform::folders;
    std::vector<HandIn> hand_ins;     ///< In order of id.
    std::vector<std::string> strays;  ///< Files that belong to no student.
};

/// Reads a folder, or an archive, which is unpacked into `scratch`. `form` is one of
/// form_names(), or empty if the names of the files are to tell. Throws InputError.
Download read_download(const fs::path& path, const fs::path& scratch, const std::string& form = "",
                       const Roster* roster = nullptr);

/// What `--form` may be.
std::vector<std::string> form_names();

}  // namespace strand::classroom
