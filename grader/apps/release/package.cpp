#include "grader/apps/release/package.hpp"

#include <fmt/format.h>

#include "grader/support/archive/archive.hpp"

namespace strand {
namespace {

fs::path real_folder(const fs::path& folder) {
    const fs::path real = fs::weakly_canonical(fs::absolute(folder));
    return real.has_filename() ? real : real.parent_path();
}

}  // namespace

void write_package(const FileSet& files, const fs::path& folder) {
    const fs::path real = real_folder(folder);
    // An empty folder may be someone's current one, or a mount, so it is filled and not replaced.
    const bool is_there = fs::exists(real);
    const TemporaryDirectory work(is_there ? real : real.parent_path());
    const fs::path draft = work.path() / "draft";
    write_files(files, draft);
    for (const auto& [path, contents] : files) {
        const bool runs = contents.starts_with("#!") || contents.starts_with("\177ELF");
        fs::permissions(draft / path, runs ? fs::perms{0755} : fs::perms{0644});
    }
    if (!is_there) {
        fs::rename(draft, real);
        return;
    }
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(draft), {})) {
        fs::rename(entry, real / entry.filename());
    }
}

void require_place_for_folder(const fs::path& folder) {
    const fs::path real = real_folder(folder);
    const bool is_there = fs::exists(real);
    if (is_there && !(fs::is_directory(real) && fs::is_empty(real))) {
        throw InputError(
            fmt::format("{} is in use, and nothing was written. Choose a new or empty folder.",
                        folder.string()));
    }
    std::error_code error;
    fs::create_directories(real.parent_path(), error);
    if (error || ::access((is_there ? real : real.parent_path()).c_str(), W_OK) != 0) {
        throw InputError(fmt::format("cannot write {}: {}. Choose another place for it.",
                                     folder.string(), error ? error.message() : error_text()));
    }
}

void zip_package(const FileSet& files, const fs::path& archive) {
    const TemporaryDirectory folder;
    write_package(files, folder.path());
    pack_archive(folder.path(), archive);
}

void require_place_for_zip(const fs::path& archive) {
    // A slip of the keyboard must not replace a solution or a write-up.
    if (fs::is_regular_file(archive) && !fs::is_empty(archive) && !looks_like_archive(archive)) {
        throw InputError(archive.string() +
                         " exists and is no archive, so it was left alone. Choose another --out.");
    }
    const OutputFile never_committed(archive);
}

}  // namespace strand
