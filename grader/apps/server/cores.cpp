#include "grader/apps/server/cores.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <fstream>
#include <map>
#include <vector>

#include "grader/core/run/turns.hpp"
#include "grader/support/resources.hpp"

namespace strand::server {
namespace {

constexpr int fewest_cores_to_divide = 8;

/// The upper half. Threads of one physical core stay together, since they slow each other down.
std::vector<int> upper_half(const cpu_set_t& allowed) {
    std::map<int, std::vector<int>> by_first_sibling;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &allowed)) {
            int first = core;
            std::ifstream(
                fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", core)) >>
                first;
            by_first_sibling[first].push_back(core);
        }
    }
    std::vector<int> half;
    for (auto siblings = by_first_sibling.rbegin(); 2 * std::ssize(half) < CPU_COUNT(&allowed);
         ++siblings) {
        half.insert(half.end(), siblings->second.begin(), siblings->second.end());
    }
    return half;
}

}  // namespace

std::optional<FileLock> set_cores_aside() {
    cpu_set_t allowed;
    checked(::sched_getaffinity(0, sizeof allowed, &allowed), "list the cores");
    // Under a quota of time, no core is this process's to give.
    if (usable_cores() < fewest_cores_to_divide || usable_cores() < CPU_COUNT(&allowed)) {
        return std::nullopt;
    }
    const fs::path file = machine_lock_file(timing_cores_lock);
    FileLock lock(file);
    // Every command holds it for a moment as it starts.
    if (!lock.lock_within(1)) {
        return std::nullopt;
    }
    std::error_code not_the_owner;
    fs::permissions(file, fs::perms{0666}, not_the_owner);  // For a later server of another user.
    const std::string list = fmt::to_string(fmt::join(upper_half(allowed), ","));
    write_all(open_file(file, O_WRONLY | O_TRUNC | O_NOFOLLOW).get(), list.data(), list.size());
    return lock;
}

void keep_cores_aside() {
    // At worst it is cleared away, as it would be without this.
    ::utimensat(AT_FDCWD, machine_lock_file(timing_cores_lock).c_str(), nullptr,
                AT_SYMLINK_NOFOLLOW);
}

}  // namespace strand::server
