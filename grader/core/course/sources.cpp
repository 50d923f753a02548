#include "grader/core/course/sources.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "grader/support/encoding.hpp"
#include "grader/support/files.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr std::size_t largest_source = std::size_t{1} << 20;
constexpr std::size_t most_files = 200;

/// The header that an `#include` in `file` means, if it is to be collected.
using FindHeader = std::function<std::optional<fs::path>(const fs::path& file, std::string& name)>;

std::string read_source(const fs::path& file) {
    constexpr std::size_t head = 64;
    std::string text = read_text_file(file, largest_source);
    // The compiler passes over a stray zero byte, but a program and UTF-16 start with several.
    if (std::ranges::count(text.substr(0, head), '\0') > 1 || text.starts_with("{\\rtf") ||
        text.starts_with("%PDF")) {
        throw InputError(fmt::format(
            "{} is not plain text, so it cannot be compiled. Save it as plain text, in UTF-8.",
            file.string()));
    }
    return text;
}

/// `find` may correct a name, which is then corrected in the text.
FileSet collect(const fs::path& source, const FindHeader& find) {
    FileSet files;
    for (std::vector<fs::path> pending = {source}; !pending.empty();) {
        const fs::path file = pending.back();
        pending.pop_back();
        if (files.contains(file)) {
            continue;
        }
        if (files.size() == most_files) {
            throw InputError(fmt::format("{} includes more than {} local headers. Use fewer.",
                                         source.string(), most_files));
        }
        const std::string text = read_source(file);
        std::string& kept = files[file];
        const char* copied = text.data();
        for (const std::string_view written : quoted_includes(text)) {
            std::string name(written);
            if (const std::optional<fs::path> header = find(file, name)) {
                pending.push_back(*header);
                kept.append(copied, written.begin()).append(name);
                copied = written.end();
            }
        }
        kept.append(copied, text.data() + text.size());
    }
    return files;
}

bool is_file(const fs::path& path) {
    std::error_code absent;
    return fs::is_regular_file(path, absent);
}

/// `name` with slashes, and with each part as it is spelt on disk, if only one spelling fits. The
/// folders are listed, since a file system that ignores case would take any spelling.
fs::path as_on_disk(const fs::path& folder, std::string name) {
    std::ranges::replace(name, '\\', '/');
    fs::path spelt;
    for (const fs::path& part : fs::path(name)) {
        std::vector<fs::path> fitting;
        std::error_code absent;
        for (const fs::path& entry : fs::directory_iterator(folder / spelt, absent)) {
            if (::strcasecmp(entry.filename().c_str(), part.c_str()) == 0) {
                fitting.push_back(entry.filename());
            }
        }
        spelt /= fitting.size() == 1 ? fitting[0] : part;
    }
    return spelt;
}

}  // namespace

std::vector<std::string_view> quoted_includes(std::string_view source) {
    std::vector<std::string_view> names;
    // Whatever precedes the '#' is no matter: one file too many does no harm.
    while (!source.empty()) {
        std::string_view line = source.substr(0, source.find_first_of("\r\n"));
        source.remove_prefix(std::min(source.size(), line.size() + 1));
        line.remove_prefix(std::min(line.size(), line.find('#') + 1));
        const auto pieces = split(line, '"');
        if (pieces.size() >= 2 && trim(pieces[0]) == "include") {
            names.push_back(pieces[1]);
        }
    }
    return names;
}

FileSet with_includes(const fs::path& source, const std::vector<fs::path>& include_path) {
    return collect(source, [&](const fs::path& file, const std::string& name) {
        std::vector<fs::path> folders = {file.parent_path()};
        folders.insert(folders.end(), include_path.begin(), include_path.end());
        for (const fs::path& folder : folders) {
            if (const fs::path header = (folder / name).lexically_normal(); is_file(header)) {
                return std::optional(header);
            }
        }
        return std::optional<fs::path>();
    });
}

fs::path grading_file(const Assignment& assignment, const std::string& name) {
    const fs::path assignments = assignment.folder().parent_path();
    fs::path as_written = (assignment.folder() / name).lexically_normal();
    if (fs::exists(as_written) || !is_within(as_written.parent_path(), assignments)) {
        return as_written;
    }
    const fs::path owner = assignments / *as_written.lexically_relative(assignments).begin();
    return is_within(as_written, owner / "grading")
               ? as_written
               : owner / "grading" / as_written.lexically_relative(owner);
}

std::vector<fs::path> grading_include_path(const Assignment& assignment) {
    const fs::path assignments = assignment.folder().parent_path();
    std::vector<fs::path> folders = {assignment.folder(), assignments};
    for (const std::string& shared : assignment.shared_folders) {
        folders.push_back(assignments / shared / "grading");
    }
    return folders;
}

std::string Submission::sha256() const {
    return strand::sha256(fingerprint(files));
}

Submission load_submission(const Assignment& assignment, const fs::path& file) {
    const fs::path absolute = fs::absolute(file);
    const fs::path source = fs::weakly_canonical(absolute.parent_path()) / absolute.filename();
    const fs::path references = assignment.course_root / "reference";
    const bool is_reference = is_within(source, references);
    // A rung of another copy of the course needs its `../common` too.
    const fs::path grandparent = source.parent_path().parent_path();
    const bool is_rung = source.parent_path() == grandparent / assignment.name &&
                         grandparent.filename() == "reference";
    const fs::path root = is_reference ? references : is_rung ? grandparent : source.parent_path();

    // Neither `..` nor a link leads out of the solution's folder, or into the course's answers.
    // A copy of api.hpp beside the solution gives way to the real one.
    const auto is_allowed = [&](const fs::path& header) {
        const fs::path real = fs::canonical(header);
        return is_within(header, root) && is_within(real, root) && header != root / "api.hpp" &&
               is_within(real, references) == is_reference &&
               !is_within(real, assignment.course_root / "assignments") &&
               real != assignment.course_root / "course.toml";
    };
    const auto find = [&](const fs::path& from, std::string& name) -> std::optional<fs::path> {
        const bool is_the_courses = is_file(assignment.folder() / name) ||
                                    is_file(assignment.folder().parent_path() / name);
        const fs::path spelt =
            is_the_courses ? fs::path(name) : as_on_disk(from.parent_path(), name);
        fs::path header = (from.parent_path() / spelt).lexically_normal();
        // A file Math.h that includes "math.h" means the system's.
        if (header == from || !is_file(header) || !is_allowed(header)) {
            return std::nullopt;
        }
        name = spelt == name ? name : spelt.string();
        return header;
    };
    Submission submission = {file, source.lexically_relative(root), {}, is_reference};
    for (auto& [path, contents] : collect(source, find)) {
        submission.files[path.lexically_relative(root)] = std::move(contents);
    }
    return submission;
}

Submission load_rung(const Assignment& assignment, const std::string& rung) {
    if (!assignment.has_rung(rung)) {
        throw InputError(
            fmt::format("{} is missing or unreadable. A copy for students has no references: give "
                        "your own file with --solution.",
                        assignment.rung(rung).string()));
    }
    Submission submission = load_submission(assignment, assignment.rung(rung));
    submission.label = rung;
    return submission;
}

Submission make_submission(const Assignment& assignment, const std::string& label,
                           std::string text) {
    const fs::path main = assignment.skeleton().filename();
    return {label, main, {{main, std::move(text)}}};
}

FileSet public_headers(const Assignment& assignment) {
    FileSet headers;
    std::vector<std::string> folders = assignment.shared_folders;
    folders.push_back(assignment.name);
    for (const fs::path folder : folders) {
        for (const auto& entry :
             fs::directory_iterator(assignment.folder().parent_path() / folder)) {
            const fs::path extension = entry.path().extension();
            if (extension == ".hpp" || extension == ".cuh" || extension == ".h") {
                headers[folder / entry.path().filename()] = read_file(entry.path());
            }
        }
    }
    return headers;
}

std::string fingerprint(const FileSet& files) {
    std::string text;
    for (const auto& [path, contents] : files) {
        text += fmt::format("{} {}\n{}", path.string(), contents.size(), contents);
    }
    return text;
}

void write_files(const FileSet& files, const fs::path& folder) {
    for (const auto& [path, contents] : files) {
        fs::create_directories((folder / path).parent_path());
        write_file(folder / path, contents);
    }
}

}  // namespace strand
