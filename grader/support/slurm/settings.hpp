#pragma once

#include <optional>
#include <string>
#include <vector>

namespace strand {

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

}  // namespace strand
