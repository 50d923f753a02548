/// \file
/// Finds the solution in whatever one student handed in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/apps/classroom/download.hpp"
#include "grader/core/course/sources.hpp"

namespace strand::classroom {

/// How far a student's work got.
enum class Status {
    graded,
    missing,  ///< There is no solution.
    unclear,  ///< Several files may be the solution.
    refused,  ///< What may hold the solution is unsafe, damaged or too large.
    pending,  ///< It has not been checked yet.
};

std::string_view name_of(Status status);

struct Intake {
    Status status = Status::pending;  ///< `pending` if a solution was found.
    /// Its main file has the skeleton's name, and its label says where it was found.
    std::optional<Submission> submission = {};
    std::string problem = {};              ///< Why there is none.
    std::vector<Flag> remarks = {};        ///< Oddities that are worth a look.
    std::vector<fs::path> documents = {};  ///< Write-ups, below the scratch folder.
};

/// Gathers the pieces in `scratch`, which nobody else may use, and unpacks any archives among
/// them. No link is followed. For a single folder, pass `{.pieces = {{folder, ""}}}`.
Intake take_in(const Assignment& assignment, const HandIn& hand_in, const fs::path& scratch);

}  // namespace strand::classroom
