/// \file
/// Checks one submission inside a platform's container, which may be stopped at any moment.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "grader/core/course/assignment.hpp"
#include "grader/core/report/report.hpp"

namespace strand::platforms {

struct AutogradeOptions {
    std::optional<std::string> secret = {};
    std::size_t memory_mib = 0;  ///< Of the whole container.
};

/// Checks the correctness of the solution in `folder`, one stage and one process at a time. After
/// each stage, `publish` gets the report that shall stand if time runs out before the next.
void autograde(const Assignment& assignment, const fs::path& folder,
               const AutogradeOptions& options, const std::function<void(const Report&)>& publish);

/// `report`, with a failure for each stage that it has not reached. That is a `timeout` if the
/// solution has used up time by running into a case's limit, and otherwise leaves the mark open.
Report with_time_run_out(const Assignment& assignment, Report report);

/// A report that leaves the mark open.
Report unchecked_report(const std::string& reason);

}  // namespace strand::platforms
