/// \file
/// One student, and how a result, points and lateness add up to a mark.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/apps/classroom/intake.hpp"
#include "grader/apps/classroom/lateness.hpp"
#include "grader/apps/classroom/points.hpp"
#include "grader/core/course/course_settings.hpp"
#include "grader/core/report/report.hpp"

namespace strand::classroom {

struct Student {
    HandIn hand_in;             ///< Has the id and the name, even if nothing was handed in.
    fs::path replacement = {};  ///< A folder to grade instead.
    std::optional<std::size_t> roster_row = {};
    std::vector<std::string> aliases = {};  ///< The roster's id, logins and addresses.
    /// What tells this student in the folders of other assignments too, in lower case.
    std::vector<std::string> identities = {};
    std::optional<Moment> submitted = {};
    std::optional<Moment> extended_to = {};
    bool time_is_older = false;  ///< `submitted` was given for an earlier solution.
    Lateness lateness = {};
    std::vector<Award> awards = {};
    bool is_carried_over = false;  ///< The hand-in is that of an earlier run.

    Status status = Status::missing;
    std::string problem = {};  ///< Why there is no result.
    std::vector<Flag> flags = {};
    std::string label = {};  ///< Where the solution was found.
    std::string sha256 = {};
    std::string result_key = {};
    std::string why_checked = {};  ///< If this run replaces a result that stood.

    [[nodiscard]] const std::string& id() const { return hand_in.id; }
    [[nodiscard]] const std::string& name() const { return hand_in.name; }
    [[nodiscard]] bool handed_in() const {
        return !hand_in.pieces.empty() || !hand_in.refusals.empty() || !replacement.empty() ||
               is_carried_over;
    }
};

/// Moodle's participant numbers are not among them, since they differ between assignments.
std::vector<std::string> identities_of(const Student& student, Platform platform);

/// What holds for every mark of one run.
struct Rules {
    double automatic_maximum = 0;
    Terms terms = {};
    std::optional<LatePolicy> late = {};
    bool practice = false;  ///< No marks are given.

    [[nodiscard]] double maximum() const {
        return practice ? 0 : automatic_maximum + terms.writeup_points;
    }
};

struct Mark {
    std::optional<double> automatic = {};  ///< Absent while it is open, as `score` then is.
    double points = 0;
    std::string lateness = {};  ///< Such as "1 day 2 h"; "yes" if only the platform says so.
    double late_percent = 0;
    std::optional<double> score = {};
};

/// Works out the mark, and makes `report`, which holds the result if there is one, the student's:
/// it then gives the final score, with notes that explain it.
Mark settle(const Student& student, const Rules& rules, Report& report);

}  // namespace strand::classroom
