/// \file
/// Autograders for Gradescope and PrairieLearn: the package, and what runs in its container.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/apps/release/release.hpp"
#include "grader/core/report/report.hpp"

namespace strand::platforms {

struct PlatformOptions {
    std::string platform;  ///< "gradescope" or "prairielearn".
    int seconds = 600;     ///< The platform's time limit.
    int memory_mib = 0;    ///< Of the whole container; 0 for the platform's default.
    std::string image = {};
    std::vector<std::string> allowed_quotes = {};

    [[nodiscard]] bool is_gradescope() const { return platform == "gradescope"; }
};

/// A student bundle of one assignment, and scripts to run it. It holds no reference. Throws
/// InputError as make_bundle() does.
Bundle make_autograder(const Course& course, const Assignment& assignment,
                       const PlatformOptions& options);

/// All its text together is a few hundred kilobytes at most.
struct Results {
    std::string json;  ///< The platform's `results.json`. An open mark has no score anywhere in it.
    std::string log;   ///< For the instructor.
    bool has_mark = false;
};

/// `report` has cases, and need have no marks yet.
Results results_for(const PlatformOptions& options, const Assignment& assignment, Report report);

/// Checks the correctness of the solution in `folder`, one stage and one process at a time. The
/// container may be stopped at any moment, so after each stage `output` gets the results that shall
/// stand if time runs out before the next. Returns the last.
Results autograde(const Assignment& assignment, const std::optional<std::string>& secret,
                  const PlatformOptions& options, const fs::path& folder, const fs::path& output);

/// `report`, with a failure for each stage that it has not reached. That is a `timeout` if the
/// solution has used up time by running into a case's limit, and otherwise leaves the mark open.
Report with_time_run_out(const Assignment& assignment, Report report);

/// A report that leaves the mark open.
Report unchecked_report(const std::string& reason);

/// Whether a case tells of the whole solution, and of no one stage.
inline bool is_general(const CaseResult& result) {
    return result.stage == build_stage || result.stage == leak_stage ||
           result.stage == checks_stage;
}

}  // namespace strand::platforms
