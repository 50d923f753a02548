/// \file
/// How marks differ from one run to the next, and why: for the log, and to show before a regrade.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/apps/classroom/ledger.hpp"

namespace strand::classroom {

struct Move {
    std::optional<Entry> before;  ///< Absent for a student's first mark.
    std::optional<Entry> after;   ///< Absent for a student who has left the class.
    std::string why;

    [[nodiscard]] bool changes_late_days() const {
        return before && after && before->lateness.days_spent != after->lateness.days_spent;
    }
    /// "ann: 60 to 20. Why."
    [[nodiscard]] std::string line() const;
};

/// Those whose score, maximum or late days differ. Their results are read from `folder`.
std::vector<Move> moves_between(const std::vector<Entry>& before, const std::vector<Entry>& after,
                                const GradingFolder& folder);

/// A CSV file.
std::string moves_table(const std::vector<Move>& moves);

/// The same rows for the log, each with the time and the user.
std::string log_rows(const std::vector<Move>& moves);

inline constexpr const char* log_heading =
    "time,user,id,name,before,max_before,after,max_after,why\n";

}  // namespace strand::classroom
