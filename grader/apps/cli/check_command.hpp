/// \file
/// `strand check`, which `strand watch` repeats.
#pragma once

#include "grader/apps/cli/options.hpp"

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

}  // namespace strand::cli
