/// \file
/// Child processes: started without a shell, watched against limits, and never left behind.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "grader/support/descriptor.hpp"
#include "grader/support/stopwatch.hpp"
#include "grader/support/text.hpp"

namespace strand {

using Arguments = std::vector<std::string>;

inline Arguments& operator+=(Arguments& first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

inline Arguments operator+(Arguments first, const Arguments& second) {
    return first += second;
}

/// A program and how to start it. Its standard input is empty.
struct Command {
    std::vector<std::string> arguments;       ///< The first is looked up in PATH.
    std::filesystem::path directory = {};     ///< Empty: stay in the current one.
    std::vector<std::string> variables = {};  ///< NAME=VALUE, added to Strand's own environment.
    bool captures_stdout = true;              ///< Otherwise it goes where Strand's own does.
    bool captures_stderr = true;
    int channel = -1;  ///< A descriptor to hand over as standard input.
};

inline constexpr std::uintmax_t scratch_byte_limit = std::uintmax_t{512} << 20;
inline constexpr std::size_t scratch_file_limit = 2000;

/// What a process, with all its descendants, may use.
struct Limits {
    /// Time spent waiting for a core does not count, up to nine times as much again, so that a
    /// busy machine gives the same verdicts as a quiet one.
    double seconds = std::numeric_limits<double>::infinity();
    std::size_t memory_bytes = std::numeric_limits<std::size_t>::max();
    std::size_t output_bytes = std::size_t{16} << 20;
    std::size_t tasks = std::numeric_limits<std::size_t>::max();  ///< Processes and threads.
    std::filesystem::path scratch = {};  ///< A folder that must not fill up.
};

enum class Exceeded { nothing, time, memory, output, tasks, files };

/// What a process and its descendants are using now.
struct Usage {
    std::size_t memory_bytes = 0;
    std::size_t tasks = 0;
    std::size_t running_tasks = 0;   ///< Those that can go on without being woken by another.
    std::size_t runnable_tasks = 0;  ///< Those that use or wait for a core or the disk.
    double cpu_seconds = 0;
};

/// A running command. The destructor ends it and its process group.
class Process {
public:
    /// Throws MachineError if the program cannot be started.
    explicit Process(const Command& command, const Limits& limits = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() { stop(); }

    /// Collects output and enforces the limits for a moment, or until `events` occur on
    /// `descriptor`. Returns whether they did.
    bool watch(int descriptor = -1, short events = 0);
    /// Watches until the process has ended.
    void wait();
    /// Tells the process to end, and does not wait for that.
    void ask_to_stop() const;
    /// Ends the process now.
    void stop();
    /// Starts the time limit, and the count of output, afresh under new limits.
    void reset_limits(const Limits& limits);

    [[nodiscard]] bool running() const { return !status_; }
    /// Once ended: the exit code, or 128 plus the number of the fatal signal.
    [[nodiscard]] int status() const { return status_.value_or(0); }
    [[nodiscard]] Exceeded exceeded() const { return exceeded_; }
    /// It is measured only under a limit on time, memory, tasks or files.
    [[nodiscard]] const Usage& usage() const { return usage_; }
    /// Standard output and error as they came; only head and tail if they run to megabytes.
    [[nodiscard]] std::string output() const { return output_.text(); }

private:
    bool collect_output();
    void enforce_limits();
    [[nodiscard]] bool has_exited() const;

    pid_t pid_ = -1;
    Descriptor pipe_;
    Descriptor end_;  ///< Readable once the process has ended.
    Limits limits_;
    Stopwatch since_reset_;
    Stopwatch since_sample_;
    double seconds_starved_ = 0;
    HeadAndTail output_;
    Usage usage_;
    Exceeded exceeded_ = Exceeded::nothing;
    std::optional<int> status_;
};

/// How a command ended.
struct Completed {
    int status = 0;
    Exceeded exceeded = Exceeded::nothing;
    std::string output;

    [[nodiscard]] bool succeeded() const { return status == 0 && exceeded == Exceeded::nothing; }
};

/// Whether an exit status is that of a kill from outside: by a scheduler, or for lack of memory.
bool was_killed(int status);

/// Runs a command to its end.
Completed run(const Command& command, const Limits& limits = {});

/// Gives a command this terminal, Ctrl-C included, until it ends. Returns its status.
int run_in_foreground(const Command& command);

/// Something that runs commands: plain run(), or a sandbox.
using Runner = std::function<Completed(const Command&)>;

/// Where PATH has this program.
std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace strand
