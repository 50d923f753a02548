#include "grader/support/process_tree.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <string>

namespace strand {
namespace {

namespace fs = std::filesystem;

// Any process may end while it is being read: what cannot be read counts as nothing.

fs::path folder_of(pid_t pid) {
    return fs::path("/proc") / std::to_string(pid);
}

std::vector<fs::path> tasks_of(pid_t pid) {
    std::vector<fs::path> tasks;
    std::error_code gone;
    for (fs::directory_iterator task(folder_of(pid) / "task", gone), end; task != end;
         task.increment(gone)) {
        tasks.push_back(task->path());
    }
    return tasks;
}

void add_task(const fs::path& task, Usage& usage) {
    std::string line;
    std::getline(std::ifstream(task / "stat"), line, '\0');
    // The fields after the name, which may itself hold spaces and parentheses: see proc(5).
    const std::string rest = line.substr(line.rfind(')') + 1);
    const auto fields = split(trim(rest), ' ');
    constexpr std::size_t state = 0;
    constexpr std::array user_and_system_ticks = {std::size_t{11}, std::size_t{12}};
    if (fields.size() <= user_and_system_ticks.back()) {
        return;
    }
    ++usage.tasks;
    std::string waiting_in;
    std::ifstream(task / "wchan") >> waiting_in;
    const bool blocked =
        (fields[state] == "S" || fields[state] == "Z") && !mentions(waiting_in, "nanosleep");
    usage.running_tasks += blocked ? 0 : 1;
    usage.runnable_tasks += fields[state] == "R" || fields[state] == "D" ? 1 : 0;
    for (const std::size_t field : user_and_system_ticks) {
        usage.cpu_seconds += parse_number<double>(fields[field]).value_or(0) /
                             static_cast<double>(::sysconf(_SC_CLK_TCK));
    }
}

std::size_t resident_bytes(const fs::path& task) {
    std::size_t mapped_pages = 0;
    std::size_t resident_pages = 0;
    std::ifstream(task / "statm") >> mapped_pages >> resident_pages;
    return resident_pages * ::sysconf(_SC_PAGESIZE);
}

/// The same, with each page divided among the processes that share it. Linux walks all of them to
/// tell, and a process can forbid that.
std::size_t proportional_bytes(const fs::path& task) {
    std::ifstream totals(task / "smaps_rollup");
    for (std::string word; totals >> word;) {
        if (std::size_t kilobytes = 0; word == "Pss:" && totals >> kilobytes) {
            return kilobytes << 10;
        }
    }
    return resident_bytes(task);
}

/// Threads share their memory, but one that has ended, even the first, shows none.
std::size_t memory_of(const std::vector<fs::path>& tasks, std::size_t (*measure)(const fs::path&)) {
    std::size_t bytes = 0;
    for (const fs::path& task : tasks) {
        bytes = bytes > 0 ? bytes : measure(task);
    }
    return bytes;
}

}  // namespace

int shell_status(int wait_status) {
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

std::vector<pid_t> children_of(pid_t parent) {
    std::vector<pid_t> children;
    for (const fs::path& task : tasks_of(parent)) {
        std::ifstream list(task / "children");
        for (pid_t child = 0; list >> child;) {
            children.push_back(child);
        }
    }
    return children;
}

Usage measure_tree(pid_t root, std::size_t most_memory_bytes) {
    Usage usage;
    std::vector<std::vector<fs::path>> processes;
    for (std::vector<pid_t> pending = {root}; !pending.empty();) {
        const pid_t pid = pending.back();
        pending.pop_back();
        for (const fs::path& task : processes.emplace_back(tasks_of(pid))) {
            add_task(task, usage);
        }
        usage.memory_bytes += memory_of(processes.back(), resident_bytes);
        const std::vector<pid_t> children = children_of(pid);
        pending.insert(pending.end(), children.begin(), children.end());
    }
    // The list is made first: a child that came after its parent was measured would count too much.
    if (usage.memory_bytes > most_memory_bytes) {
        usage.memory_bytes = 0;
        for (const std::vector<fs::path>& tasks : processes) {
            usage.memory_bytes += memory_of(tasks, proportional_bytes);
        }
    }
    return usage;
}

}  // namespace strand
