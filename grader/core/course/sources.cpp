#include "grader/core/course/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "grader/support/files.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr std::size_t largest_source = std::size_t{1} << 20;
constexpr std::size_t most_files = 200;

std::vector<std::string> quoted_includes(std::string_view source) {
    std::vector<std::string> names;
    for (std::string_view line : split(source, '\n')) {
        // Whatever precedes the '#' is no matter: one file too many does no harm.
        line = trim(line.substr(std::min(line.size(), line.find('#') + 1)));
        const auto pieces = split(line, '"');
        if (pieces.size() >= 2 && trim(pieces[0]) == "include") {
            names.emplace_back(pieces[1]);
        }
    }
    return names;
}

FileSet collect(const fs::path& source, const std::vector<fs::path>& include_path,
                const std::function<bool(const fs::path&)>& is_allowed) {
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
        files[file] = read_file(file, largest_source);
        std::vector<fs::path> folders = {file.parent_path()};
        folders.insert(folders.end(), include_path.begin(), include_path.end());
        for (const std::string& name : quoted_includes(files[file])) {
            for (const fs::path& folder : folders) {
                const fs::path header = (folder / name).lexically_normal();
                if (std::error_code absent;
                    fs::is_regular_file(header, absent) && is_allowed(header)) {
                    pending.push_back(header);
                    break;
                }
            }
        }
    }
    return files;
}

}  // namespace

FileSet with_includes(const fs::path& source, const std::vector<fs::path>& include_path) {
    return collect(source, include_path, [](const fs::path&) { return true; });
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
    Submission submission = {file, source.lexically_relative(root), {}, is_reference};
    for (auto& [path, contents] : collect(source, {}, is_allowed)) {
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
