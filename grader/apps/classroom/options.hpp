/// \file
/// The options of `strand grade`, and those of them that a grading folder remembers.
#pragma once

#include <string>
#include <vector>

#include "grader/apps/classroom/grading_folder.hpp"

namespace strand::classroom {

struct GradeOptions {
    // These bear on the marks, so they hold until they are given anew or forgotten.
    std::string roster;
    std::string groups;
    std::string times;
    std::string column;
    std::string form;
    std::string backend;
    std::vector<std::string> bank_from;
    bool no_timing = false;
    bool practice = false;
    std::vector<std::string> earlier;  ///< Bears only on the flags, and holds likewise.

    // These hold for one run.
    std::string submissions;
    std::string out;
    std::vector<std::string> forget;
    std::vector<std::string> only;
    std::vector<std::string> gpus;
    int jobs = 0;  ///< 0 is as many as the cores and the memory allow.
    bool regrade = false;
    bool accept = false;
    bool slurm = false;
    bool allow_no_isolation = false;
};

/// What `--forget` takes: the options' names without their dashes.
std::vector<std::string> rememberable_options();

/// The options of one run: those given, and the folder's in the place of those left out.
class RunOptions {
public:
    /// Throws InputError if the folder's record is damaged or of a newer format.
    RunOptions(const GradingFolder& folder, GradeOptions given);

    const GradeOptions* operator->() const { return &options_; }

    /// Says what was taken from the folder. Empty if nothing was.
    [[nodiscard]] std::string reminder() const;
    /// One for each file that is no longer like the folder's copy of it.
    [[nodiscard]] std::vector<std::string> warnings() const;

    /// Keeps them for later runs, the files as copies. Call it once they have proved usable.
    void remember() const;

    /// An option as it is stored. A file's value is where it came from.
    struct Stored {
        std::string name;
        std::vector<std::string> values;
    };

private:
    const GradingFolder& folder_;
    GradeOptions options_;
    std::vector<Stored> recalled_;
};

}  // namespace strand::classroom
