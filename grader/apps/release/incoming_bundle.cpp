// Reads a bundle as a student has it: an archive, or a folder that may have been worked in.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/apps/release/update.hpp"
#include "grader/support/archive/archive.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr UnpackLimits bundle_limits = {.bytes = std::uintmax_t{1} << 30,
                                        .entries = 50'000,
                                        .bytes_each = std::uintmax_t{1} << 30,
                                        .seconds = 600};

bool is_bundle(const fs::path& folder) {
    return fs::is_directory(folder / "assignments") && fs::is_directory(folder / "targets") &&
           fs::exists(folder / "tools" / "assignment.mk");
}

/// An archive holds one folder, and a file manager may have put another around that.
fs::path top_of_bundle(const fs::path& folder, const fs::path& source) {
    constexpr int deepest = 3;
    fs::path top = folder;
    for (int depth = 0; depth < deepest && !is_bundle(top); ++depth) {
        std::vector<fs::path> inner(fs::directory_iterator(top), {});
        std::erase_if(inner, [](const fs::path& one) {
            return !fs::is_directory(one) || one.filename() == "__MACOSX";
        });
        top = inner.size() == 1 ? inner[0] : top;
    }
    if (!is_bundle(top)) {
        throw InputError(fmt::format(
            "{} is not a bundle: it lacks assignments/, targets/ or tools/. Name the archive or "
            "folder that your instructor made with `strand release`.",
            source.string()));
    }
    return top;
}

/// What building, checking and file managers leave in a bundle's folder.
bool is_leftover(const fs::path& path) {
    static const std::set<fs::path> at_top = {"build", "replaced", "compile_commands.json"};
    const std::string name = path.filename();
    return at_top.contains(path) || name == "__MACOSX" || name.ends_with(":Zone.Identifier") ||
           (name.starts_with('.') && name != ".gitignore" && name != ".clang-format");
}

FileSet files_of_bundle(const fs::path& top, const fs::path& source) {
    FileSet files;
    std::uintmax_t bytes = 0;
    for (fs::recursive_directory_iterator entry(top), end; entry != end; ++entry) {
        fs::path path = entry->path().lexically_relative(top);
        if (is_leftover(path)) {
            entry.disable_recursion_pending();
            continue;
        }
        // The first bundles had their skeletons nowhere else.
        if (is_within(path, "skeletons") && path.stem() == "solution" && entry.depth() == 2 &&
            !fs::exists(top / record_path(path.parent_path().filename()))) {
            path = skeleton_kept_for(path);
        }
        if (!fs::is_regular_file(entry->symlink_status()) ||
            (is_within(path, "skeletons") && path.filename() != "Makefile")) {
            continue;
        }
        bytes += entry->file_size();
        if (bytes > bundle_limits.bytes || files.size() == bundle_limits.entries) {
            throw InputError(
                fmt::format("{} is larger than any bundle: over 1 GiB or {} files. Check the path.",
                            source.string(), with_commas(bundle_limits.entries)));
        }
        files[path] = read_file(entry->path(), SIZE_MAX);
    }
    return files;
}

IncomingBundle read_unpacked(const fs::path& folder, const fs::path& source) {
    const fs::path top = top_of_bundle(folder, source);
    IncomingBundle bundle = {files_of_bundle(top, source), read_records(top)};
    for (const auto& [part, record] : bundle.records) {
        for (const auto& [path, digest] : record.digests) {
            // `cp *` leaves hidden files behind, and no check needs them.
            if (!bundle.files.contains(path) && !path.filename().string().starts_with('.')) {
                throw InputError(fmt::format("{} is incomplete: it lacks {}. Get it again.",
                                             source.string(), printable(path.string())));
            }
        }
    }
    return bundle;
}

}  // namespace

IncomingBundle read_bundle(const fs::path& source) {
    if (fs::is_directory(source)) {
        return read_unpacked(source, source);
    }
    if (!fs::is_regular_file(source)) {
        throw InputError(fmt::format("there is no file or folder {}. Check the path.",
                                     printable(source.string())));
    }
    const TemporaryDirectory folder;
    const Unpacked unpacked = unpack_archive(source, folder.path(), bundle_limits);
    if (unpacked.outcome != Unpacked::Outcome::done) {
        throw InputError(fmt::format(
            "{} {}. Download the bundle again, and name the .zip or .tar.gz file.", source.string(),
            unpacked.outcome == Unpacked::Outcome::failed ? unpacked.failure : "is no archive"));
    }
    return read_unpacked(folder.path(), source);
}

}  // namespace strand
