/// \file
/// A report in the shape that course platforms show: a summary, and an entry for each stage.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/core/course/assignment.hpp"
#include "grader/core/report/report.hpp"

namespace strand::platforms {

/// How one stage did on its public cases, or on all.
struct Outcome {
    bool passed = false;
    double score = 0;
    std::string text;
};

struct StageFeedback {
    std::string title;
    double max_score = 0;
    Outcome public_cases;
    Outcome all_cases;  ///< Its text tells only of the hidden ones, and nothing of their inputs.
};

/// All its text together is a few hundred kilobytes at most.
struct Feedback {
    std::optional<double> score;  ///< Absent while the mark is open.
    double max_score = 0;
    bool built = true;
    bool has_hidden_cases = false;
    std::string summary;  ///< Tells only of the public cases, and of the marks that they earn.
    std::vector<StageFeedback> stages;
    std::vector<std::string> flags;  ///< For the instructor.
    Provenance provenance;
};

/// `report` has cases, and need have no marks yet.
Feedback feedback_on(const Assignment& assignment, Report report);

}  // namespace strand::platforms
