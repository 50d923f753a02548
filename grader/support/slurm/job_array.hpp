/// \file
/// Job arrays, through Slurm's own commands.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "grader/core/course/course_settings.hpp"

namespace strand::slurm {

/// Task i runs `command` with the file i.task of `folder` as its last argument, and writes its
/// output to i.log there.
struct Array {
    std::vector<std::string> command;
    std::filesystem::path folder;
    std::size_t tasks = 0;
};

/// The options of `sbatch` for an array.
std::vector<std::string> sbatch_options(const SlurmSettings& settings, const Array& array);

/// This user's jobs of one name. Members throw MachineError if Slurm refuses or cannot be reached.
class Queue {
public:
    explicit Queue(std::string name);

    /// Returns the job's id.
    [[nodiscard]] std::string submit(const SlurmSettings& settings, const Array& array) const;

    /// Waits until all of them have ended, in whatever way, and calls `meanwhile` now and then.
    /// Ctrl-C cancels them.
    void wait(const std::function<void()>& meanwhile) const;

private:
    std::string name_;
};

/// What the logs of an array give as the reason for a task's failure.
std::string last_words(const std::filesystem::path& folder);

}  // namespace strand::slurm
