/// \file
/// Measures a target rung, so that students without its source can compare with it.
#pragma once

#include <string>
#include <vector>

#include "grader/core/course/sources.hpp"

namespace strand {

struct RecordingOptions {
    bool timing = true;     ///< Measure the speed-ups over the serial solution.
    bool prebuilt = false;  ///< Include the rung as a program.
};

/// The files of `targets/NAME`. What this machine cannot give is explained in `warnings`.
FileSet record_target(const Assignment& assignment, const RecordingOptions& options,
                      std::vector<std::string>& warnings);

}  // namespace strand
