/// \file
/// Job arrays, through Slurm's own commands.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace strand::slurm {

/// What each task of an array asks of the cluster.
struct SlurmSettings {
    std::string partition = {};
    std::string account = {};
    std::string gpus = {};               ///< As for `sbatch --gpus`.
    std::optional<bool> exclusive = {};  ///< By default, only if speed is measured.
    int cpus = 2;
    int memory_mib = 0;  ///< 0 leaves it to the cluster.
    int minutes = 60;
    int submissions_per_task = 5;
    int tasks_at_once = 0;  ///< 0 is no limit.
    int retries = 2;
    std::vector<std::string> options = {};  ///< Further arguments of `sbatch`.
};

/// Keeps jobs off `node`, and still off those that the options exclude.
void exclude_node(const std::string& node, SlurmSettings& settings);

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
    Queue(std::string name, SlurmSettings settings);

    /// Returns the job's id.
    [[nodiscard]] std::string submit(const Array& array) const;

    /// Waits until all of them have ended, in whatever way, and now and then gives `meanwhile`
    /// Slurm's reasons for those that have not started. Ctrl-C cancels them. So does a reason why
    /// they can never start, which is then returned.
    std::optional<std::string> wait(const std::function<void(const std::string&)>& meanwhile) const;

    void cancel() const;

private:
    /// `command`, limited to these jobs.
    [[nodiscard]] std::vector<std::string> about_mine(std::vector<std::string> command) const;

    std::string name_;
    SlurmSettings settings_;
};

/// What the logs of an array give as the reason for a task's failure.
std::string last_words(const std::filesystem::path& folder);

}  // namespace strand::slurm
