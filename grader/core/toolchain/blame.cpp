#include "grader/core/toolchain/blame.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace strand {
namespace {

constexpr std::uint64_t mib = std::uint64_t{1} << 20;

std::optional<std::string> lack_of_room(const fs::path& folder, std::uint64_t bytes) {
    constexpr std::uint64_t fewest_files = 16;
    struct statvfs disk = {};
    checked(::statvfs(folder.c_str(), &disk), "examine the disk of " + folder.string());
    // A file system that has no such limit gives 0 for the whole.
    if ((disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= bytes) &&
        (disk.f_files == 0 || disk.f_favail >= fewest_files)) {
        return std::nullopt;
    }
    return fmt::format("the disk of {} is nearly full. Make room, or point TMPDIR elsewhere",
                       folder.string());
}

}  // namespace

bool tells_of_trouble(std::string_view output) {
    constexpr std::array signs = {"No space left on device",
                                  "Disk quota exceeded",
                                  "Input/output error",
                                  "Cannot allocate memory",
                                  "memory exhausted",
                                  "out of memory",
                                  "Killed",
                                  "Terminated",
                                  "terminated with signal",
                                  "died due to signal",
                                  "internal compiler error",
                                  "Resource temporarily unavailable",
                                  "Too many open files",
                                  "is nearly full"};
    return std::ranges::any_of(signs, [&](const char* sign) { return mentions(output, sign); });
}

bool blames_a_line_of(const FileSet& files, std::string_view output) {
    // A template's error lies in its header, and the line that asked for it is named beside.
    const bool is_in_template =
        mentions(output, "required from") || mentions(output, "instantiation of");
    for (std::string_view line : split(output, '\n')) {
        if (!mentions(line, "error: ") && !mentions(line, "Error: ")) {
            continue;
        }
        line.remove_prefix(line.starts_with("./") ? 2 : 0);
        // As in "solution.cpp:12:3: error: ..." or "solution.cpp(12): error: ...".
        const std::size_t end = line.find_first_of(":(");
        const std::size_t words = line.find_first_not_of(":()0123456789 ", end);
        return words != std::string_view::npos &&
               (is_in_template || files.contains(line.substr(0, end))) &&
               line.substr(words).starts_with("error: ");
    }
    return false;
}

std::optional<std::string> shortfall(const Limits& limits, const fs::path& folder) {
    for (const auto& [resource, option, amount] : {std::tuple{RLIMIT_AS, 'v', limits.memory_bytes},
                                                   {RLIMIT_DATA, 'd', limits.memory_bytes},
                                                   {RLIMIT_NPROC, 'u', limits.tasks},
                                                   {RLIMIT_FSIZE, 'f', scratch_byte_limit},
                                                   {RLIMIT_STACK, 's', 8 * mib}}) {
        rlimit limit = {};
        checked(::getrlimit(resource, &limit), "read a resource limit");
        if (amount != SIZE_MAX && limit.rlim_cur < amount) {
            return fmt::format("`ulimit -{}` allows less than a solution may use. Raise it",
                               option);
        }
    }
    // Libraries map files there, and crash when such a file cannot grow.
    return lack_of_room(folder, 64 * mib);
}

void require_room(const fs::path& folder) {
    if (const auto lack = lack_of_room(folder, mib)) {
        throw MachineError(*lack + ".");
    }
}

}  // namespace strand
