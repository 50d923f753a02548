// The files that a student hands in.
#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/release/package.hpp"
#include "grader/support/csv.hpp"
#include "grader/support/files.hpp"

namespace strand {
namespace {

/// Editors and file managers leave these behind.
bool is_litter(const std::string& name) {
    return name.starts_with('.') || name.ends_with('~') || name.ends_with(".bak");
}

bool names_write_up(const std::string& name) {
    std::string plain = csv::lower_case(name);
    std::erase_if(plain, [](char one) { return one == '-' || one == '_' || one == ' '; });
    return plain.starts_with("writeup") || plain == "report.md" || plain == "report.txt" ||
           plain == "report.pdf";
}

void add_to_hand_in(const fs::path& source, const fs::path& name, FileSet& files) {
    if (fs::is_directory(source)) {
        for (const fs::directory_entry& entry : fs::directory_iterator(source)) {
            const fs::path inner = entry.path().filename();
            if (!is_litter(inner) && !(entry.is_symlink() && entry.is_directory())) {
                add_to_hand_in(entry.path(), name / inner, files);
            }
        }
        return;
    }
    const std::string contents = read_file(source);
    if (files.try_emplace(name, contents).first->second != contents) {
        throw InputError(fmt::format("two different files would be handed in as {}. Rename {}.",
                                     name.string(), source.string()));
    }
}

}  // namespace

std::vector<fs::path> find_write_up(const fs::path& folder) {
    std::vector<fs::path> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        if (names_write_up(name) && !is_litter(name)) {
            found.push_back(entry.path());
        }
    }
    std::ranges::sort(found);
    return found;
}

FileSet files_to_hand_in(const Assignment& assignment, const Submission& submission,
                         const std::vector<fs::path>& write_up) {
    const fs::path folder = submission.main.parent_path();
    FileSet files = {{assignment.skeleton().filename(), submission.files.at(submission.main)}};
    for (const auto& [path, contents] : submission.files) {
        if (path != submission.main &&
            (!is_within(path, folder) ||
             !files.emplace(path.lexically_relative(folder), contents).second)) {
            throw InputError(
                fmt::format("{} includes {}, which cannot be handed in under that name. Make it a "
                            "header in the solution's own folder.",
                            submission.label, path.string()));
        }
    }
    for (const fs::path& part : write_up) {
        const fs::path normal = fs::absolute(part).lexically_normal();
        add_to_hand_in(part, (normal.has_filename() ? normal : normal.parent_path()).filename(),
                       files);
    }
    return files;
}

}  // namespace strand
