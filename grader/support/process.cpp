#include "grader/support/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "grader/support/interrupt.hpp"
#include "grader/support/process_tree.hpp"

namespace strand {
namespace {

constexpr std::size_t kept_output_bytes = std::size_t{2} << 20;
constexpr double seconds_between_samples = 0.05;
constexpr double most_starvation = 9;
/// How long a process has to end its own descendants before it is killed.
constexpr double seconds_of_grace = 2;

/// The posix_spawn calls return their error instead of setting errno.
void check_spawn(int error) {
    if (error != 0) {
        throw MachineError("cannot prepare a process: " + error_text(error));
    }
}

class SpawnPlan {
public:
    SpawnPlan() {
        check_spawn(::posix_spawn_file_actions_init(&actions));
        check_spawn(::posix_spawnattr_init(&attributes));
    }
    SpawnPlan(const SpawnPlan&) = delete;
    SpawnPlan& operator=(const SpawnPlan&) = delete;
    ~SpawnPlan() {
        ::posix_spawnattr_destroy(&attributes);
        ::posix_spawn_file_actions_destroy(&actions);
    }

    posix_spawn_file_actions_t actions{};
    posix_spawnattr_t attributes{};
};

std::vector<char*> as_c_array(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1, nullptr);
    std::ranges::transform(strings, pointers.begin(), [](std::string& s) { return s.data(); });
    return pointers;
}

std::vector<std::string> environment_with(std::vector<std::string> variables) {
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view inherited = *entry;
        const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
        if (std::ranges::none_of(variables, [&](auto& set) { return set.starts_with(name); })) {
            variables.emplace_back(inherited);
        }
    }
    return variables;
}

void redirect(SpawnPlan& plan, const Command& command, int output) {
    check_spawn(
        command.channel >= 0
            ? ::posix_spawn_file_actions_adddup2(&plan.actions, command.channel, 0)
            : ::posix_spawn_file_actions_addopen(&plan.actions, 0, "/dev/null", O_RDONLY, 0));
    if (command.captures_stdout) {
        check_spawn(::posix_spawn_file_actions_adddup2(&plan.actions, output, STDOUT_FILENO));
    }
    if (command.captures_stderr) {
        check_spawn(::posix_spawn_file_actions_adddup2(&plan.actions, output, STDERR_FILENO));
    }
}

pid_t spawn(SpawnPlan& plan, const Command& command, short flags) {
    // Libraries open files without O_CLOEXEC. A child that inherited a program while another thread
    // was copying it would keep that program from running.
    check_spawn(::posix_spawn_file_actions_addclosefrom_np(&plan.actions, STDERR_FILENO + 1));
    if (!command.directory.empty()) {
        check_spawn(
            ::posix_spawn_file_actions_addchdir_np(&plan.actions, command.directory.c_str()));
    }
    sigset_t all_signals;
    checked(::sigfillset(&all_signals), "list the signals");
    check_spawn(::posix_spawnattr_setsigdefault(&plan.attributes, &all_signals));
    check_spawn(::posix_spawnattr_setflags(&plan.attributes,
                                           static_cast<short>(flags | POSIX_SPAWN_SETSIGDEF)));

    std::vector<std::string> arguments = command.arguments;
    std::vector<std::string> variables = environment_with(command.variables);
    pid_t pid = -1;
    if (const int error =
            ::posix_spawnp(&pid, arguments.at(0).c_str(), &plan.actions, &plan.attributes,
                           as_c_array(arguments).data(), as_c_array(variables).data())) {
        throw MachineError(
            fmt::format("cannot start {}: {}. `strand doctor` says what this "
                        "machine lacks.",
                        arguments[0], error_text(error)));
    }
    return pid;
}

int reap(pid_t pid) {
    int status = 0;
    while (::waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return shell_status(status);
}

bool is_overfull(const std::filesystem::path& folder) {
    std::error_code error;
    std::uintmax_t bytes = 0;
    std::size_t files = 0;
    for (std::filesystem::recursive_directory_iterator entry(folder, error), end; entry != end;
         entry.increment(error)) {
        struct stat status = {};
        bytes += ::lstat(entry->path().c_str(), &status) == 0 ? status.st_blocks * S_BLKSIZE : 0;
        if (++files > scratch_file_limit || bytes > scratch_byte_limit) {
            return true;
        }
    }
    // A folder that cannot be looked into could hide any amount.
    return error == std::errc::permission_denied;
}

bool needs_samples(const Limits& limits) {
    const Limits none;
    return limits.seconds < none.seconds || limits.memory_bytes < none.memory_bytes ||
           limits.tasks < none.tasks || !limits.scratch.empty();
}

}  // namespace

Process::Process(const Command& command, const Limits& limits)
    : limits_(limits), output_(kept_output_bytes) {
    std::array<int, 2> ends{};
    checked(::pipe2(ends.data(), O_CLOEXEC), "make a pipe");
    pipe_ = Descriptor(ends[0]);
    const Descriptor write_end(ends[1]);
    checked(::fcntl(pipe_.get(), F_SETFL, O_NONBLOCK), "set up a pipe");
    SpawnPlan plan;
    redirect(plan, command, write_end.get());
    pid_ = spawn(plan, command, POSIX_SPAWN_SETPGROUP);
    // Where this fails, the end is only noticed at the next look.
    end_ = Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, pid_, 0)));
}

bool Process::watch(int descriptor, short events) {
    throw_if_interrupted();
    std::array<pollfd, 3> watched = {
        {{descriptor, events, 0}, {pipe_.get(), POLLIN, 0}, {end_.get(), POLLIN, 0}}};
    // Hundreds of commands may wait at once, so one wakes only for its limits, or to notice that
    // its job was cancelled.
    const int milliseconds = !running() ? 0 : needs_samples(limits_) ? 20 : 100;
    if (::poll(watched.data(), watched.size(), milliseconds) < 0 && errno != EINTR) {
        throw MachineError("cannot wait for a process: " + error_text());
    }
    collect_output();
    // Sampling takes time, and the caller may be timing this very event.
    if (watched[0].revents != 0 && since_sample_.seconds() < 2 * seconds_between_samples) {
        return true;
    }
    if (running()) {
        enforce_limits();
        if (exceeded_ != Exceeded::nothing || has_exited()) {
            stop();
        }
    }
    return watched[0].revents != 0;
}

void Process::wait() {
    while (running()) {
        watch();
    }
}

void Process::ask_to_stop() const {
    if (running()) {
        ::kill(-pid_, SIGTERM);
    }
}

void Process::stop() {
    if (!running()) {
        return;
    }
    // The leader stays unreaped until its group is dead, so that its id cannot be reused.
    ask_to_stop();
    for (const Stopwatch grace; !has_exited() && grace.seconds() < seconds_of_grace;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    ::kill(-pid_, SIGKILL);
    status_ = reap(pid_);
    end_ = {};
    // The pipe closes once the last descendant has died too.
    for (const Stopwatch grace; pipe_ && grace.seconds() < seconds_of_grace;) {
        if (!collect_output() && pipe_) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
}

void Process::reset_limits(const Limits& limits) {
    limits_ = limits;
    since_reset_ = {};
    seconds_starved_ = 0;
    output_ = HeadAndTail(kept_output_bytes);
}

bool Process::collect_output() {
    if (!pipe_) {
        return false;
    }
    std::array<char, std::size_t{1} << 16> block;
    const ssize_t count = ::read(pipe_.get(), block.data(), block.size());
    if (count > 0) {
        output_.append({block.data(), static_cast<std::size_t>(count)});
    } else if (count == 0) {
        pipe_ = {};
    }
    return count > 0;
}

void Process::enforce_limits() {
    if (since_sample_.seconds() >= seconds_between_samples) {
        const double cpu_before = usage_.cpu_seconds;
        usage_ = needs_samples(limits_) ? measure_tree(pid_, limits_.memory_bytes) : Usage();
        if (usage_.runnable_tasks > 0) {
            const double passed = std::min(since_sample_.seconds(), since_reset_.seconds());
            seconds_starved_ += passed - std::clamp(usage_.cpu_seconds - cpu_before, 0.0, passed);
        }
        since_sample_ = {};
        if (!limits_.scratch.empty() && is_overfull(limits_.scratch)) {
            exceeded_ = Exceeded::files;
            return;
        }
    }
    if (output_.total() > limits_.output_bytes) {
        exceeded_ = Exceeded::output;
    } else if (usage_.tasks > limits_.tasks) {
        exceeded_ = Exceeded::tasks;
    } else if (usage_.memory_bytes > limits_.memory_bytes) {
        exceeded_ = Exceeded::memory;
    } else if (since_reset_.seconds() -
                   std::min(seconds_starved_, most_starvation * limits_.seconds) >
               limits_.seconds) {
        exceeded_ = Exceeded::time;
    }
}

bool Process::has_exited() const {
    siginfo_t information = {};
    return ::waitid(P_PID, pid_, &information, WEXITED | WNOHANG | WNOWAIT) < 0 ||
           information.si_pid != 0;
}

bool was_killed(int status) {
    return status == 128 + SIGTERM || status == 128 + SIGKILL;
}

Completed run(const Command& command, const Limits& limits) {
    Process process(command, limits);
    process.wait();
    // The signal that interrupts Strand may have reached the command first.
    throw_if_interrupted();
    return {process.status(), process.exceeded(), process.output()};
}

int run_in_foreground(const Command& command) {
    SpawnPlan plan;
    return reap(spawn(plan, command, 0));
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
    const char* path = std::getenv("PATH");
    for (const std::string_view folder : split(path != nullptr ? path : "", ':')) {
        const std::filesystem::path candidate = std::filesystem::path(folder) / name;
        if (::access(candidate.c_str(), X_OK) == 0 && is_regular_file(candidate)) {
            return absolute(candidate);
        }
    }
    return std::nullopt;
}

}  // namespace strand
