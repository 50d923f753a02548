/// \file
/// What handing in late costs: days from the student's bank first, and then marks.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "grader/core/course/course_settings.hpp"

namespace strand::classroom {

/// The late days that a student has when an assignment falls due.
struct Balance {
    int days = 0;
    int usable = 0;          ///< On this assignment.
    std::string doubt = {};  ///< Why that is not known.
};

struct Lateness {
    std::string delay = {};  ///< Such as "1 day 2 h 0 min"; "yes" if only the platform says so.
    double percent = 0;
    int days_spent = 0;
    int days_left = 0;
    std::string doubt = {};  ///< Why the cost is not known, which leaves the mark open.
    /// Differs whenever anything does that the cost was worked out from. Empty if that is unknown.
    std::string grounds = {};
};

/// Spends as few late days as give the least cost. Each moves the deadline by a day.
Lateness weigh_lateness(std::chrono::seconds delay, const LatePolicy& policy,
                        const Balance& balance);

}  // namespace strand::classroom
