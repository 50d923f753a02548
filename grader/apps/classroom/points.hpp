/// \file
/// What teaching assistants award by hand. docs/instructors/rubrics.md is the manual.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/course/course_settings.hpp"
#include "grader/core/report/flag.hpp"

namespace strand::classroom {

class ClassList;

/// One row of a teaching assistant's file.
struct Award {
    std::string id;  ///< Of a student, or the name of a group.
    std::filesystem::path file;
    std::size_t line = 0;
    std::optional<double> points;  ///< Added to the automatic mark.
    std::optional<double> mark;    ///< Stands in for the automatic mark.
    std::string reason;
    std::map<std::string, double> items = {};  ///< Of the rubric, by name.

    /// A sheet lists a share of the class, and is filled in bit by bit.
    [[nodiscard]] bool is_blank() const {
        return !points && !mark && reason.empty() && items.empty();
    }
};

/// The heading of an item's column: "plots (of 4)".
std::string heading_of(const RubricItem& item);

/// The rows of every CSV file in `folder`. Throws InputError, naming the line at fault.
std::vector<Award> read_awards(const std::filesystem::path& folder,
                               const std::vector<RubricItem>& rubric = {});

/// Gives each row that is not blank to its student, or to all of its group. Throws InputError for
/// an unknown id, and for a mark that is set twice.
void give_awards(const std::vector<Award>& awards, ClassList& list);

/// What one student's awards come to.
struct StaffPoints {
    std::optional<double> automatic;  ///< The grader's mark, or the staff's in its place.
    double points = 0;
    bool is_open = false;                 ///< Something is unmarked or out of bounds.
    std::vector<std::string> notes = {};  ///< For the student.
    std::vector<Flag> flags = {};
};

StaffPoints weigh_awards(const std::vector<Award>& awards, const Terms& terms,
                         std::optional<double> automatic, double automatic_maximum, bool handed_in);

/// The items of the rubric that have no points yet. Without a rubric, "write-up" if it carries
/// points and none were given.
std::vector<std::string> unmarked_items(const std::vector<Award>& awards, const Terms& terms);

}  // namespace strand::classroom
