/// \file
/// What `course.toml` says. docs/instructors/course-settings.md has the format.
#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "grader/core/course/moment.hpp"
#include "grader/core/course/technology.hpp"
#include "grader/core/course/toml_table.hpp"

namespace strand {

struct RubricItem {
    std::string name;
    double points = 0;
};

struct LatePolicy {
    double percent_per_day = 0;  ///< Of the marks earned, for each day begun.
    std::chrono::minutes grace = {};
    std::optional<double> zero_after_days = {};

    /// The percentage that handing in this long after the deadline costs.
    [[nodiscard]] double percent_for(std::chrono::seconds delay) const;
};

/// Days by which each student may move deadlines, over the whole course.
struct LateDays {
    int days = 0;
    std::map<std::string, int> limits = {};  ///< On single assignments.

    [[nodiscard]] int most_for(const std::string& assignment) const {
        return limits.contains(assignment) ? std::min(days, limits.at(assignment)) : days;
    }
};

/// The terms on which one assignment is set in this course.
struct Terms {
    std::optional<Moment> due = {};
    /// Deadlines by a student's id, login or address. A later entry overrides an earlier one.
    std::vector<std::pair<std::string, Moment>> extended = {};
    std::optional<double> weight = {};    ///< What full marks count in the course.
    double writeup_points = 0;            ///< What teaching assistants may add.
    std::string column = {};              ///< In the platform's gradebook.
    std::vector<RubricItem> rubric = {};  ///< If it has items, they add up to `writeup_points`.
    std::vector<std::string> assistants = {};
    double bonus_points = 0;  ///< By how much the staff may take a mark above the maximum.
};

struct CourseSettings {
    std::string name = {};
    std::optional<std::string> seed = {};
    std::string time_zone = {};
    std::optional<LatePolicy> late = {};
    LateDays bank = {};
    std::map<std::string, Terms> terms = {};  ///< By assignment.
    TomlTable slurm = {};                     ///< For whoever sends work there to read.
    TomlTable server = {};
};

/// Throws InputError, naming the line at fault. `assignments` are the names that it may use.
CourseSettings read_course_settings(const std::filesystem::path& file,
                                    const std::vector<std::string>& assignments,
                                    const Catalogue& catalogue);

}  // namespace strand
