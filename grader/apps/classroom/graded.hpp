/// \file
/// The marks that a grading folder has returned, as `strand totals` needs them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/apps/classroom/roster.hpp"

namespace strand::classroom {

/// One row of `grades.csv`.
struct GradedRow {
    std::string id;
    std::string name;
    /// The ids, logins and addresses by which other assignments may know the same student.
    std::vector<std::string> identities;
    std::optional<double> score = {};  ///< Absent while the mark is open.
    std::optional<double> weighted = {};
    bool is_missing = false;
    bool is_late = false;
    bool is_excused = false;  ///< By the platform's gradebook.
};

struct Graded {
    fs::path folder;
    std::string assignment;
    double maximum = 0;
    std::vector<GradedRow> rows = {};

    /// The weight that the folder was graded with, if its rows tell it.
    [[nodiscard]] std::optional<double> weight() const;
};

/// Reads a folder of any release, and changes nothing in it. Throws InputError.
Graded read_graded(const fs::path& folder);

/// Moodle's participant numbers change from one assignment to the next, so they are left out.
std::vector<std::string> identities_on(const Roster& roster, const Enrolment& student);

}  // namespace strand::classroom
