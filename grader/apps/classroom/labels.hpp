/// \file
/// How each platform names a hand-in in its download.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace strand::classroom {

/// What the name of an entry at the top of a download says.
struct Label {
    std::string id;
    std::string name = {};
    std::string file = {};
    std::string upload = {};    ///< The number of Canvas's attachment or PrairieLearn's submission.
    std::string question = {};  ///< PrairieLearn's.
    bool late = false;
};

/// NAME[_LATE]_USER_ATTACHMENT_FILE, [LATE_]anon_ID_ATTACHMENT_FILE, or NAME_USER_text.html.
/// Three numbers in a row have two readings: first that in which the file's name starts with a
/// number, then that in which NAME ends with one.
std::vector<Label> canvas_labels(const std::string& entry);

/// NAME[_NUMBER]_assignsubmission_KIND[_[FILE]]. The number is a participant's or a group's. The
/// default group has none, and its name stands for one.
std::optional<Label> moodle_label(const std::string& entry);

/// OWNER_INSTANCE_QUESTION_VARIANT_ATTEMPT_SUBMISSION_FILE, or for manual grading
/// UID_UIN_QUESTION_SUBMISSION_FILE. The question may hold slashes. A group's files for manual
/// grading, GROUP_QUESTION_SUBMISSION_FILE, look like anything, so they count only if `of_groups`.
std::optional<Label> prairielearn_label(const std::string& entry, bool of_groups = false);

/// A folder, a source file or an archive that is named after the student.
std::optional<Label> folder_label(const std::string& entry, bool is_file);

/// Whether one of the platforms' numbers is less than another.
bool is_lower(std::string_view number, std::string_view other);

}  // namespace strand::classroom
