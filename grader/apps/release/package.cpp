#include "grader/apps/release/package.hpp"

#include <fmt/format.h>

#include "grader/support/archive/archive.hpp"
#include "grader/support/text.hpp"

namespace strand {

std::string table_cell(std::string_view text) {
    std::string cell;
    for (const char character : trim(text)) {
        cell += character == '|' ? "\\|" : std::string(1, character == '\n' ? ' ' : character);
    }
    return cell;
}

FileSet under(const fs::path& folder, const FileSet& files) {
    FileSet moved;
    for (const auto& [path, contents] : files) {
        moved[folder / path] = contents;
    }
    return moved;
}

fs::path real_folder(const fs::path& folder) {
    const fs::path real = fs::weakly_canonical(fs::absolute(folder));
    return real.has_filename() ? real : real.parent_path();
}

bool is_there(const fs::path& path) {
    std::error_code absent;
    return fs::exists(fs::symlink_status(path, absent));
}

fs::path first_free(const fs::path& folder, const std::string& stem, const std::string& extension) {
    for (int number = 1;; ++number) {
        if (fs::path path = folder / fmt::format("{}{}{}", stem, number, extension);
            !is_there(path)) {
            return path;
        }
    }
}

bool is_vacant(const fs::path& folder) {
    return !fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder));
}

void require_writable(const fs::path& folder, const fs::path& output) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error || ::access(folder.c_str(), W_OK) != 0) {
        throw InputError(fmt::format("cannot write {}: {}. Choose another place for it.",
                                     output.string(), error ? error.message() : error_text()));
    }
}

void write_package(const FileSet& files, const fs::path& folder) {
    const fs::path real = real_folder(folder);
    // An empty folder may be someone's current one, or a mount, so it is filled and not replaced.
    const bool exists = fs::exists(real);
    const TemporaryDirectory work(exists ? real : real.parent_path());
    const fs::path draft = work.path() / "draft";
    write_files(files, draft);
    for (const auto& [path, contents] : files) {
        const bool runs = contents.starts_with("#!") || contents.starts_with("\177ELF");
        fs::permissions(draft / path, runs ? fs::perms{0755} : fs::perms{0644});
    }
    if (!exists) {
        fs::rename(draft, real);
        return;
    }
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(draft), {})) {
        fs::rename(entry, real / entry.filename());
    }
}

void require_place_for_folder(const fs::path& folder) {
    const fs::path real = real_folder(folder);
    if (!is_vacant(real)) {
        throw InputError(folder.string() +
                         " is in use, and nothing was written. Choose a new or empty folder.");
    }
    require_writable(fs::exists(real) ? real : real.parent_path(), folder);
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
