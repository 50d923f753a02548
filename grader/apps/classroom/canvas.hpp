/// \file
/// Undoes what Canvas does to the names in its download.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "grader/apps/classroom/download.hpp"
#include "grader/apps/classroom/labels.hpp"

namespace strand::classroom {

/// Chooses between the two readings of a name such as team_1_103_5005_solution.cpp, by what the
/// other names of the download and the roster say.
class CanvasReader {
public:
    /// `roster` may be null.
    CanvasReader(const std::vector<std::string>& entries, Authors authors, const Roster* roster);

    /// Throws InputError if two readings remain.
    [[nodiscard]] std::optional<Label> label(const std::string& entry) const;

private:
    Authors authors_;
    std::set<std::string> users_;          ///< Those who are known to exist.
    std::set<std::size_t> upload_digits_;  ///< Of the attachments whose number is certain.
};

/// Canvas renames a file that it has seen before, whoever includes it. This offers each file under
/// its former names too. Where that leaves two of one name, the later upload counts.
void undo_canvas_renaming(HandIn& hand_in);

/// Whether a name in a download, such as "projectgroup3", says that it is a group's.
bool sounds_like_group(const std::string& name);

}  // namespace strand::classroom
