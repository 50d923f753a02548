/// \file
/// `strand check`, on which `watch`, `hint` and `submit` build.
#pragma once

#include "grader/apps/cli/commands.hpp"
#include "grader/core/check/check.hpp"

namespace strand::cli {

struct CheckRequest {
    SolutionChoice which;
    InputChoice input;
    ReportFiles report_files;
    std::vector<std::string> only;
    std::string replay;
    bool no_timing = false;
    bool gdb = false;
    bool nvcc = false;
};

int check_command(const CheckRequest& request);

/// Checks, and prints each half of the report as soon as it is known.
Report check_aloud(Workshop& workshop, CheckOptions options, const Submission& submission);

/// The commands that run the first failing case alone and give a hint for it. May be empty.
std::string advice_after(const Assignment& assignment, const Submission& submission,
                         const Report& report);

}  // namespace strand::cli
