#include "grader/apps/classroom/earlier_terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "grader/apps/classroom/grading_folder.hpp"
#include "grader/apps/classroom/intake.hpp"
#include "grader/apps/classroom/receipts.hpp"
#include "grader/core/course/toml_table.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

/// By the student's id.
using SolutionFiles = std::map<std::string, fs::path>;

SolutionFiles graded_solutions(const Assignment& assignment, const fs::path& term) {
    const TomlTable manifest(term / "grading.toml");
    if (manifest.text("assignment") != assignment.name) {
        manifest.refuse("assignment", fmt::format("is not {}. Give --earlier the folder in which "
                                                  "that assignment was graded",
                                                  assignment.name));
    }
    SolutionFiles files;
    for (const fs::path& student : fs::directory_iterator(GradingFolder(term).students())) {
        const fs::path file = student / "submission" / assignment.skeleton().filename();
        if (std::error_code absent; fs::exists(file, absent)) {
            files[student.filename()] = file;
        }
    }
    return files;
}

SolutionFiles downloaded_solutions(const Assignment& assignment, const fs::path& term,
                                   const fs::path& scratch, std::vector<std::string>& warnings) {
    const TemporaryDirectory unpacked(scratch);
    SolutionFiles files;
    std::size_t unread = 0;
    for (const HandIn& hand_in :
         read_submissions(assignment, term, unpacked.path() / "download").hand_ins) {
        throw_if_interrupted();
        const TemporaryDirectory pieces(scratch);
        const Intake intake = take_in(assignment, hand_in, pieces.path());
        if (intake.submission) {
            const fs::path home = scratch / std::to_string(files.size());
            write_files(intake.submission->files, home);
            files[hand_in.id] = home / intake.submission->main;
        } else if (intake.status != Status::missing) {
            ++unread;
        }
    }
    if (unread > 0) {
        warnings.push_back(
            fmt::format("Nobody was compared with {} in {}, whose solution is unclear or damaged.",
                        counted(unread, "hand-in"), term.string()));
    }
    return files;
}

/// The fewest last parts of its path that tell a term from the `others`.
std::string name_of_term(const fs::path& term, const std::set<fs::path>& others) {
    fs::path name = term.filename();
    const auto ends_alike = [&](const fs::path& other) {
        return other != term && other.string().ends_with("/" + name.string());
    };
    for (fs::path above = term.parent_path();
         above.has_relative_path() && std::ranges::any_of(others, ends_alike);
         above = above.parent_path()) {
        name = above.filename() / name;
    }
    return name;
}

}  // namespace

std::vector<EarlierSolution> read_earlier_terms(const Assignment& assignment,
                                                const std::vector<std::string>& terms,
                                                const std::vector<fs::path>& this_terms,
                                                const fs::path& scratch,
                                                std::vector<std::string>& warnings) {
    std::set<fs::path> paths;
    for (const std::string& term : terms) {
        if (std::error_code absent; !fs::exists(term, absent)) {
            throw InputError(fmt::format(
                "--earlier {} does not exist. Check the path, or drop it with --forget earlier.",
                term));
        }
        const fs::path real = *paths.insert(fs::canonical(term)).first;
        if (std::ranges::any_of(this_terms, [&](const fs::path& ours) {
                return is_within(real, ours) || is_within(ours, real);
            })) {
            throw InputError(fmt::format(
                "--earlier {} overlaps this term's files, so everyone would resemble themselves.",
                term));
        }
    }
    std::vector<EarlierSolution> solutions;
    for (const fs::path& term : paths) {
        progress(fmt::format("reading {}", term.string()));
        const fs::path home = scratch / fmt::format("earlier-{}", solutions.size());
        fs::create_directories(home);
        SolutionFiles files;
        try {
            files = fs::exists(term / "grading.toml")
                        ? graded_solutions(assignment, term)
                        : downloaded_solutions(assignment, term, home, warnings);
        } catch (const fs::filesystem_error& error) {
            if (!is_within(error.path1(), term)) {
                throw;
            }
            throw InputError(fmt::format("--earlier: {} cannot be read: {}.",
                                         error.path1().string(), error.code().message()));
        }
        if (files.empty()) {
            throw InputError(
                fmt::format("--earlier {} holds no solution of {}. Give a grading folder, a "
                            "download, or a folder with a folder for each student.",
                            term.string(), assignment.name));
        }
        const std::string name = name_of_term(term, paths);
        for (const auto& [id, file] : files) {
            solutions.push_back({fmt::format("{}/{}", name, id), file});
        }
    }
    return solutions;
}

}  // namespace strand::classroom
