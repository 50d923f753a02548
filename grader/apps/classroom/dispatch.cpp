#include "grader/apps/classroom/dispatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>

#include "grader/apps/classroom/grading_folder.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/sha256.hpp"

namespace strand::classroom {
namespace {

/// Slurm's default MaxArraySize allows no more.
constexpr std::size_t largest_array = 1000;

std::vector<std::string> task_command() {
    return {fs::read_symlink("/proc/self/exe"), "grade-task"};
}

/// Lists the folder, since a network file system may remember that a single file was absent.
std::size_t count_results(const GradingFolder& folder, const std::vector<Job>& jobs) {
    std::set<std::string> keys;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder.results())) {
        keys.insert(entry.path().stem());
    }
    return std::ranges::count_if(jobs, [&](const Job& job) { return keys.contains(job.key); });
}

fs::path new_task_folder(const GradingFolder& folder) {
    for (int number = 1;; ++number) {
        if (fs::path path = folder.tasks() / std::to_string(number); fs::create_directory(path)) {
            return path;
        }
    }
}

}  // namespace

SlurmSettings read_slurm_settings(const TomlTable& table) {
    table.allow_only({"partition", "account", "gpus", "exclusive", "cpus", "memory_mib", "minutes",
                      "submissions_per_task", "tasks_at_once", "retries", "options"});
    constexpr int largest_count = 10'000'000;
    const auto count = [&](const char* key, int fallback, int least) {
        return static_cast<int>(table.integer(key, fallback, least, largest_count));
    };
    const SlurmSettings usual;
    const std::string gpus = table.has("gpus") ? table.scalar("gpus") : "0";
    return {
        .partition = table.text("partition", ""),
        .account = table.text("account", ""),
        .gpus = gpus == "0" ? "" : gpus,
        .exclusive = table.has("exclusive") ? std::optional(table.flag("exclusive")) : std::nullopt,
        .cpus = count("cpus", usual.cpus, 1),
        .memory_mib = count("memory_mib", usual.memory_mib, 0),
        .minutes = count("minutes", usual.minutes, 1),
        .submissions_per_task = count("submissions_per_task", usual.submissions_per_task, 1),
        .tasks_at_once = count("tasks_at_once", usual.tasks_at_once, 0),
        .retries = count("retries", usual.retries, 0),
        .options = table.texts("options")};
}

void perform_on_gpus(Task task, const std::vector<std::string>& gpus) {
    const GradingFolder folder(task.folder);
    const TemporaryDirectory files(folder.scratch());
    task.threads = std::max(1, task.jobs_at_once() / static_cast<int>(gpus.size()));
    task.ends_with_parent = true;
    write_tasks(task, gpus.size(), files.path());

    std::list<Process> processes;
    for (const std::string& gpu : gpus) {
        const fs::path file = files.path() / fmt::format("{}.task", processes.size());
        processes.emplace_back(
            Command{task_command() + Arguments{file}, "", {"CUDA_VISIBLE_DEVICES=" + gpu}});
    }
    while (std::ranges::any_of(processes, &Process::running)) {
        auto gpu = gpus.begin();
        for (Process& process : processes) {
            process.watch();
            if (process.status() != 0) {
                throw MachineError(fmt::format("grading on GPU {} stopped:\n{}", printable(*gpu),
                                               excerpt(process.output())));
            }
            ++gpu;
        }
        progress(
            fmt::format("{} of {} checked", count_results(folder, task.jobs), task.jobs.size()));
        pause_for(0.5);
    }
}

void perform_on_slurm(Task task, const SlurmSettings& settings) {
    const GradingFolder folder(task.folder);
    const Terminal log(STDERR_FILENO);
    const std::size_t total = task.jobs.size();
    const auto show_progress = [&](const std::string& reasons) {
        progress(fmt::format("Slurm: {} of {} checked{}",
                             total - task.jobs.size() + count_results(folder, task.jobs), total,
                             reasons.empty() ? "" : "; waiting: " + reasons));
    };
    const auto drop_settled = [&] {
        show_progress("");
        std::erase_if(task.jobs,
                      [&](const Job& job) { return is_settled(folder.result(job.key)); });
    };
    const slurm::Queue queue("strand-" + sha256(task.folder).substr(0, 12), settings);
    // An array outlives a grader that is killed, and its results count. If it can never start, the
    // settings may have been mended since.
    queue.wait(show_progress);
    drop_settled();

    for (int attempt = 0; attempt <= settings.retries && !task.jobs.empty(); ++attempt) {
        const std::size_t share = settings.submissions_per_task;
        const std::size_t count = std::min(largest_array, (task.jobs.size() + share - 1) / share);
        const fs::path files = new_task_folder(folder);
        write_tasks(task, count, files);
        const std::string id = queue.submit({task_command(), files, count});
        log.print("{} {} to Slurm as job {}, in {}. Logs: {}\n",
                  attempt == 0 ? "Sent" : "Sent again", counted(task.jobs.size(), "solution"), id,
                  counted(count, "task"), files.string());
        if (const std::optional<std::string> reason = queue.wait(show_progress)) {
            log.print(
                "Slurm can never start job {} ({}), so it was cancelled. No student is at fault. "
                "Change [slurm] in course.toml to what the cluster allows, and run this again.\n",
                id, *reason);
            return;
        }
        drop_settled();
        if (!task.jobs.empty()) {
            log.print("{} came back without a result. {}\n", counted(task.jobs.size(), "solution"),
                      slurm::last_words(files));
        }
    }
}

}  // namespace strand::classroom
