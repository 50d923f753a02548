#include "grader/support/slurm/job_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "grader/support/files.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/locations.hpp"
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

/// The fields of each line that starts with a job's id. Others are warnings, or name a cluster.
std::vector<std::vector<std::string_view>> job_lines(std::string_view output) {
    std::vector<std::vector<std::string_view>> lines;
    for (const std::string_view line : split(output, '\n')) {
        if (parse_number<unsigned long>(trim(line.substr(0, line.find(';'))))) {
            lines.push_back(split(trim(line), ';'));
        }
    }
    return lines;
}

/// Whether a job's reason lies in what it asks for. Limits on a user's or an account's jobs taken
/// together pass with time, and PartitionNodeLimit is also given while nodes are down.
bool is_for_ever(std::string_view reason) {
    constexpr std::array parts = {"PerJob",
                                  "PerNode",
                                  "QOSMin",
                                  "MaxMemPerLimit",
                                  "PartitionTimeLimit",
                                  "PartitionConfig",
                                  "NotAllowed",
                                  "InvalidAccount",
                                  "InvalidQOS",
                                  "BadConstraints",
                                  "NeverSatisfied",
                                  "ReservationDeleted",
                                  "JobHoldMaxRequeue"};
    return std::ranges::any_of(parts, [&](const char* part) { return mentions(reason, part); });
}

/// The value of the last option with one of these names, in each way that it can be written.
std::optional<std::string> last_value(const std::vector<std::string>& options,
                                      const std::set<std::string>& names) {
    std::optional<std::string> value;
    for (std::size_t i = 0; i < options.size(); ++i) {
        const std::string& option = options[i];
        const bool is_long = option.starts_with("--");
        if (const std::string name = option.substr(0, is_long ? option.find('=') : 2);
            names.contains(name)) {
            value = option != name           ? option.substr(name.size() + (is_long ? 1 : 0))
                    : i + 1 < options.size() ? options[i + 1]
                                             : "";
        }
    }
    return value;
}

/// The clusters that sbatch sends to.
std::string clusters_of(const std::vector<std::string>& options) {
    return last_value(options, {"-M", "--cluster", "--clusters"})
        .value_or(environment_variable("SBATCH_CLUSTERS").value_or(""));
}

}  // namespace

void exclude_node(const std::string& node, SlurmSettings& settings) {
    const std::string others = last_value(settings.options, {"-x", "--exclude"}).value_or("");
    settings.options.push_back("--exclude=" + others + (others.empty() ? "" : ",") + node);
}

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
    return options + settings.options;
}

Queue::Queue(std::string name, SlurmSettings settings)
    : name_(std::move(name)), settings_(std::move(settings)) {
    if (!find_program("sbatch")) {
        throw MachineError(
            "there is no sbatch here. Run this on a login node, or without --slurm.");
    }
}

std::string Queue::submit(const Array& array) const {
    std::string script = "#!/bin/sh\nexec";
    for (const std::string& word : array.command) {
        script += " " + quoted_for_shell(word);
    }
    script +=
        fmt::format(" {}/\"$SLURM_ARRAY_TASK_ID\".task\n", quoted_for_shell(array.folder.string()));
    write_file(array.folder / "job.sh", script);

    const Arguments arguments =
        Arguments{"sbatch"} + sbatch_options(settings_, array) +
        Arguments{"--parsable", "--job-name=" + name_, array.folder / "job.sh"};
    const Completed answer = run({arguments}, {.seconds = command_seconds});
    const auto ids = job_lines(answer.output);  // ID, or ID;CLUSTER.
    if (!answer.succeeded() || ids.empty()) {
        throw MachineError(
            fmt::format("Slurm did not take the job. Check [slurm] in course.toml.\n"
                        "{}\n{}",
                        fmt::join(arguments, " "), excerpt(answer.output)));
    }
    return std::string(ids[0][0]);
}

std::vector<std::string> Queue::about_mine(std::vector<std::string> command) const {
    command += {"--name=" + name_, fmt::format("--user={}", ::getuid())};
    if (const std::string clusters = clusters_of(settings_.options); !clusters.empty()) {
        command.push_back("--clusters=" + clusters);
    }
    return command;
}

void Queue::cancel() const {
    if (const Completed answer = run({about_mine({"scancel"})}, {.seconds = command_seconds});
        !answer.succeeded()) {
        throw MachineError("Slurm does not answer.\n" + excerpt(answer.output));
    }
}

std::optional<std::string> Queue::wait(
    const std::function<void(const std::string&)>& meanwhile) const {
    // --all includes hidden partitions. The fields are the array's id, partitions and reason.
    const Command ask = {about_mine({"squeue", "--noheader", "--all", "--format=%F;%P;%r"})};
    const Command scancel = {about_mine({"scancel"})};
    try {
        std::optional<Stopwatch> since_answer;
        for (const Stopwatch waited;;) {
            const Completed answer = run(ask, {.seconds = command_seconds});
            if (answer.succeeded()) {
                since_answer.emplace();
            } else if (!since_answer || since_answer->seconds() > longest_silence) {
                throw MachineError(
                    "Slurm does not answer. Run this again when `squeue` works; no result is "
                    "lost.\n" +
                    excerpt(answer.output));
            }
            const auto jobs = job_lines(answer.output);
            std::set<std::string_view> reasons;
            bool may_start = !answer.succeeded();
            for (const std::vector<std::string_view>& job : jobs) {
                reasons.insert(job.back());
                // With several partitions, the reason may be that of only one.
                may_start |= !is_for_ever(job.back()) || job.at(1).find(',') != std::string::npos;
            }
            reasons.erase("None");
            const std::string why = printable(fmt::to_string(fmt::join(reasons, ", ")));
            if (!may_start) {
                if (!jobs.empty() && run_in_foreground(scancel) != 0) {
                    throw MachineError(
                        fmt::format("Slurm can never start the job ({}), and `{}` failed.", why,
                                    fmt::join(scancel.arguments, " ")));
                }
                return jobs.empty() ? std::nullopt : std::optional(why);
            }
            meanwhile(why);
            pause_for(std::clamp(pause_share * waited.seconds(), shortest_pause, longest_pause));
        }
    } catch (const Interrupted&) {
        run_in_foreground(scancel);
        throw;
    }
}

std::string last_words(const fs::path& folder) {
    std::string reason = "No log gives a reason.";
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
        const std::string log = file.extension() == ".log" ? read_file(file) : "";
        for (const std::string_view line : split(log, '\n')) {
            if (line.starts_with("strand:") || mentions(line, "error")) {
                reason = fmt::format("{} says: {}", file.filename().string(), excerpt(line));
            }
        }
    }
    return reason;
}

}  // namespace strand::slurm
