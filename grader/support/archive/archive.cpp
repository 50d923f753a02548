#include "grader/support/archive/archive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "grader/support/locations.hpp"
#include "grader/support/process.hpp"

namespace strand {
namespace {

constexpr std::size_t helper_memory = std::size_t{1} << 30;
constexpr std::size_t helper_output = std::size_t{1} << 20;
/// The shell's status for a program whose libraries are missing.
constexpr int cannot_load = 127;

/// Runs the helper. Returns only if it succeeded, or the archive that it read is to blame.
Completed run_archiver(const fs::path& archive, std::vector<std::string> arguments,
                       const Limits& limits = {}) {
    const fs::path helper = runtime_directory() / "bin" / "strand-archive";
    const bool unpacks = arguments[0] == "unpack";
    arguments.insert(arguments.begin(), helper);
    const Completed ended = fs::exists(helper)
                                ? run({arguments}, limits)
                                : Completed{cannot_load, {}, helper.string() + " is missing"};
    // An archive that crashes libarchive must not stop the grading of all the others.
    const bool is_archives_fault = ended.status == not_an_archive || ended.status == bad_archive ||
                                   ended.status == 128 + SIGSEGV || ended.status == 128 + SIGABRT ||
                                   ended.exceeded != Exceeded::nothing;
    if (ended.succeeded() || (unpacks && is_archives_fault)) {
        return ended;
    }
    const std::string message =
        fmt::format("cannot {} {}: {}", unpacks ? "unpack" : "pack", archive.string(),
                    ended.status > 128
                        ? fmt::format("strand-archive was ended by signal {}", ended.status - 128)
                        : excerpt(trim(ended.output)));
    if (ended.status == cannot_load) {
        throw NoArchiver(message);
    }
    throw MachineError(message);
}

}  // namespace

void pack_archive(const fs::path& folder, const fs::path& archive) {
    OutputFile output(archive);
    const TemporaryDirectory work;
    const bool is_tar = archive.extension() == ".gz" || archive.extension() == ".tgz";
    run_archiver(archive, {is_tar ? "tar" : "zip", folder, work.path() / "a"});
    output.append_file(work.path() / "a");
    output.commit();
}

bool looks_like_archive(const fs::path& file) {
    constexpr std::size_t tar_magic_at = 257;
    constexpr std::array<std::string_view, 8> signatures = {
        "PK\3\4",   "PK\5\6",           "\x1f\x8b",   "BZh",
        "\3757zXZ", "\x28\xb5\x2f\xfd", "7z\xbc\xaf", "Rar!"};
    std::string head(2 * tar_magic_at, '\0');
    read_up_to(open_file(file, O_RDONLY).get(), head.data(), head.size());
    return head.substr(tar_magic_at).starts_with("ustar") ||
           std::ranges::any_of(signatures, [&](auto magic) { return head.starts_with(magic); });
}

Unpacked unpack_archive(const fs::path& archive, const fs::path& folder,
                        const UnpackLimits& limits) {
    fs::create_directories(folder);
    std::vector<std::string> arguments = {"unpack", archive, folder};
    for (const std::uintmax_t limit : {limits.bytes, limits.entries, limits.bytes_each}) {
        arguments.push_back(std::to_string(limit));
    }
    arguments.insert(arguments.end(), limits.left_empty.begin(), limits.left_empty.end());
    const Completed ended = run_archiver(
        archive, arguments,
        {.seconds = limits.seconds, .memory_bytes = helper_memory, .output_bytes = helper_output});
    if (ended.status == not_an_archive) {
        return {Unpacked::Outcome::not_an_archive};
    }
    const std::vector<std::string_view> lines = split(ended.output, '\n');
    if (ended.status == bad_archive && !lines.empty()) {
        return {Unpacked::Outcome::failed, std::string(lines.back())};
    }
    if (!ended.succeeded()) {
        return {Unpacked::Outcome::failed, "cannot be unpacked within the time and memory allowed"};
    }
    Unpacked unpacked;
    for (const std::string_view line : lines) {
        const std::size_t tab = line.find('\t');
        unpacked.refused.push_back(
            {std::string(line.substr(tab + 1)), std::string(line.substr(0, tab))});
    }
    return unpacked;
}

}  // namespace strand
