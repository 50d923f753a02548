#include "grader/support/resources.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

namespace fs = std::filesystem;

bool lists(std::string_view with_commas, std::string_view name) {
    const std::vector<std::string_view> names = split(with_commas, ',');
    return std::ranges::find(names, name) != names.end();
}

/// The table of mounts writes a space or a backslash as a backslash and three octal digits.
fs::path mount_path(std::string_view field) {
    std::string path(field);
    for (auto at = path.find('\\'); at != std::string::npos; at = path.find('\\', at + 1)) {
        path.replace(at, 4, 1, static_cast<char>(std::stoi(path.substr(at + 1, 3), nullptr, 8)));
    }
    return path;
}

/// This process's group in a controller's v1 hierarchy, or in the v2 hierarchy if none is named.
fs::path own_group(const fs::path& root, std::string_view controller) {
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string id, names, group; std::getline(groups, id, ':') &&
                                       std::getline(groups, names, ':') &&
                                       std::getline(groups, group);) {
        if (controller.empty() ? names.empty() : lists(names, controller)) {
            return group;
        }
    }
    return {};
}

/// The folders of that group and of those above it, as far up as they are mounted.
std::vector<fs::path> group_folders(const fs::path& root, std::string_view controller) {
    const fs::path group = own_group(root, controller);
    std::vector<fs::path> folders;
    std::ifstream mounts(root / "proc/self/mountinfo");
    for (std::string line; std::getline(mounts, line);) {
        // ID PARENT DEVICE ROOT MOUNT_POINT ... - TYPE SOURCE OPTIONS: see proc(5).
        const std::vector<std::string_view> fields = split(line, ' ');
        const std::string_view type = controller.empty() ? " - cgroup2 " : " - cgroup ";
        if (!mentions(line, type) || !(controller.empty() || lists(fields.back(), controller))) {
            continue;
        }
        const fs::path below = group.lexically_relative(mount_path(fields.at(3)));
        if (!below.empty() && *below.begin() != "..") {
            folders.push_back(root / mount_path(fields.at(4)).relative_path());
            for (const fs::path& name : below) {
                folders.push_back(folders.back() / name);
            }
        }
    }
    return folders;
}

/// Nothing for "max" and "-1", which stand for no limit.
std::optional<std::size_t> number_in(const fs::path& file, int word = 0) {
    std::ifstream words(file);
    std::string text;
    for (int passed = 0; passed <= word; ++passed) {
        text.clear();
        words >> text;
    }
    return parse_number<std::size_t>(text);
}

const GroupLimits& own_limits() {
    static const GroupLimits limits = read_group_limits("/");
    return limits;
}

}  // namespace

GroupLimits read_group_limits(const fs::path& root) {
    GroupLimits limits;
    const auto add_quota = [&](std::optional<std::size_t> time, std::optional<std::size_t> period) {
        if (time && period && *period > 0) {
            limits.cores =
                static_cast<int>(std::clamp<std::size_t>(*time / *period, 1, limits.cores));
        }
    };
    const auto add_memory = [&](const fs::path& file) {
        limits.memory_bytes = std::min(limits.memory_bytes, number_in(file).value_or(SIZE_MAX));
    };
    for (const fs::path& folder : group_folders(root, "")) {
        add_quota(number_in(folder / "cpu.max"), number_in(folder / "cpu.max", 1));
        add_memory(folder / "memory.max");
        add_memory(folder / "memory.high");  // Above this one, a process all but stands still.
    }
    for (const fs::path& folder : group_folders(root, "cpu")) {
        add_quota(number_in(folder / "cpu.cfs_quota_us"), number_in(folder / "cpu.cfs_period_us"));
    }
    for (const fs::path& folder : group_folders(root, "memory")) {
        add_memory(folder / "memory.limit_in_bytes");
    }
    return limits;
}

int usable_cores() {
    // The affinity also reflects a group's cpuset.
    cpu_set_t cores;
    checked(::sched_getaffinity(0, sizeof cores, &cores), "count the cores");
    return std::min(CPU_COUNT(&cores), own_limits().cores);
}

std::size_t usable_memory_bytes() {
    const std::size_t pages = checked(::sysconf(_SC_PHYS_PAGES), "measure the memory");
    return std::min(pages * ::sysconf(_SC_PAGESIZE), own_limits().memory_bytes);
}

}  // namespace strand
