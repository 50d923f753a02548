#include "grader/support/slurm/job_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "grader/support/files.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/process.hpp"
#include "grader/support/shell_words.hpp"
#include "grader/support/text.hpp"

namespace strand::slurm {
namespace {

constexpr double command_seconds = 120;
/// A controller is shared by the whole site, so the longer a job takes, the less often it is asked.
constexpr double shortest_pause = 0.5;
constexpr double longest_pause = 30;
constexpr double pause_share = 0.1;
/// Time enough for a controller to be restarted.
constexpr double longest_silence = 600;

void pause_for(double seconds) {
    for (const Stopwatch watch; watch.seconds() < seconds;) {
        throw_if_interrupted();
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
}

/// The job ids that start lines of a command's output, which may also hold its warnings.
std::set<std::string> job_ids(std::string_view output) {
    std::set<std::string> ids;
    for (const std::string_view line : split(output, '\n')) {
        // With several clusters, sbatch prints ID;CLUSTER.
        if (const std::string_view id = trim(line.substr(0, line.find(';')));
            parse_number<unsigned long>(id)) {
            ids.emplace(id);
        }
    }
    return ids;
}

}  // namespace

std::vector<std::string> sbatch_options(const SlurmSettings& settings, const Array& array) {
    std::vector<std::string> options = {
        fmt::format("--array=0-{}{}", array.tasks - 1,
                    settings.tasks_at_once > 0 ? fmt::format("%{}", settings.tasks_at_once) : ""),
        "--chdir=" + array.folder.string(),
        "--output=%a.log",
        "--open-mode=append",
        "--nodes=1",
        "--ntasks=1",
        fmt::format("--cpus-per-task={}", settings.cpus),
        fmt::format("--time={}", settings.minutes)};
    for (const auto& [option, value] :
         {std::pair{"--partition=", settings.partition},
          {"--account=", settings.account},
          {"--gpus=", settings.gpus},
          {"--mem=", settings.memory_mib > 0 ? fmt::format("{}M", settings.memory_mib) : ""}}) {
        if (!value.empty()) {
            options.push_back(option + value);
        }
    }
    if (settings.exclusive.value_or(false)) {
        options.emplace_back("--exclusive");
    }
    options.insert(options.end(), settings.options.begin(), settings.options.end());
    return options;
}

Queue::Queue(std::string name) : name_(std::move(name)) {
    if (!find_program("sbatch")) {
        throw MachineError(
            "there is no sbatch here. Run this on a login node, or without --slurm.");
    }
}

std::string Queue::submit(const SlurmSettings& settings, const Array& array) const {
    std::string script = "#!/bin/sh\nexec";
    for (const std::string& word : array.command) {
        script += " " + quoted_for_shell(word);
    }
    script +=
        fmt::format(" {}/\"$SLURM_ARRAY_TASK_ID\".task\n", quoted_for_shell(array.folder.string()));
    write_file(array.folder / "job.sh", script);

    std::vector<std::string> arguments = sbatch_options(settings, array);
    arguments.insert(arguments.begin(), "sbatch");
    arguments.insert(arguments.end(),
                     {"--parsable", "--job-name=" + name_, array.folder / "job.sh"});
    const Completed answer = run({arguments}, {.seconds = command_seconds});
    const std::set<std::string> ids = job_ids(answer.output);
    if (!answer.succeeded() || ids.empty()) {
        throw MachineError(
            fmt::format("Slurm did not take the job. Check [slurm] in course.toml.\n"
                        "{}\n{}",
                        fmt::join(arguments, " "), excerpt(answer.output)));
    }
    return *ids.begin();
}

void Queue::wait(const std::function<void()>& meanwhile) const {
    const std::vector<std::string> mine = {"--name=" + name_, fmt::format("--user={}", ::getuid())};
    // --all includes hidden partitions. %F is the id of a whole array.
    const std::vector<std::string> ask = {"squeue",      "--noheader", "--all",
                                          "--format=%F", mine[0],      mine[1]};
    try {
        std::optional<Stopwatch> since_answer;
        for (const Stopwatch waited;;) {
            const Completed answer = run({ask}, {.seconds = command_seconds});
            if (answer.succeeded() && job_ids(answer.output).empty()) {
                return;
            }
            if (answer.succeeded()) {
                since_answer.emplace();
            } else if (!since_answer || since_answer->seconds() > longest_silence) {
                throw MachineError(
                    "Slurm does not answer. Run this again when `squeue` works; no result is "
                    "lost.\n" +
                    excerpt(answer.output));
            }
            meanwhile();
            pause_for(std::clamp(pause_share * waited.seconds(), shortest_pause, longest_pause));
        }
    } catch (const Interrupted&) {
        run_in_foreground({{"scancel", mine[0], mine[1]}});
        throw;
    }
}

std::string last_words(const fs::path& folder) {
    std::string reason = "No log gives a reason.";
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
        const std::string log = file.extension() == ".log" ? read_file(file) : "";
        for (const std::string_view line : split(log, '\n')) {
            if (line.starts_with("strand:") || line.find("error") != std::string_view::npos) {
                reason = fmt::format("{} says: {}", file.filename().string(), excerpt(line));
            }
        }
    }
    return reason;
}

}  // namespace strand::slurm
