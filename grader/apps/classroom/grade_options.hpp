#pragma once

#include <string>
#include <vector>

namespace strand::classroom {

/// The options of `strand grade`.
struct GradeOptions {
    std::string submissions;
    std::string out;
    std::string roster;
    std::string column;
    std::string times;
    std::string backend = "auto";
    std::vector<std::string> only;
    std::vector<std::string> gpus;
    int jobs = 0;  ///< 0 is as many as the cores and the memory allow.
    bool no_timing = false;
    bool practice = false;
    bool slurm = false;
    bool allow_no_isolation = false;
};

}  // namespace strand::classroom
