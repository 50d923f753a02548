/// \file
/// Sorts a class's submissions, as a course platform gives them, by student.
#pragma once

#include <string>
#include <vector>

#include "grader/support/files.hpp"

namespace strand::classroom {

enum class Platform { folders, canvas, moodle };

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
};

struct Download {
    Platform platform = Platform::folders;
    std::vector<HandIn> hand_ins;     ///< In order of id.
    std::vector<std::string> strays;  ///< Files that belong to no student.
};

/// Reads a folder, or an archive, which is unpacked into `scratch`. Throws InputError.
Download read_download(const fs::path& path, const fs::path& scratch);

}  // namespace strand::classroom
