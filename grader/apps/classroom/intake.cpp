#include "grader/apps/classroom/intake.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <span>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/archive/archive.hpp"
#include "grader/support/sha256.hpp"

namespace strand::classroom {
namespace {

// For all that one student hands in. docs/instructors/grading.md states them.
constexpr std::uintmax_t most_bytes = std::uintmax_t{256} << 20;
constexpr std::uintmax_t most_entries = 10'000;
constexpr int most_archives = 50;
constexpr int deepest_nesting = 4;

constexpr std::uintmax_t largest_document = std::uintmax_t{32} << 20;
constexpr std::uintmax_t largest_other_file = std::uintmax_t{2} << 20;
constexpr std::size_t most_documents = 20;
constexpr std::size_t most_listed = 6;

std::string listed(const std::vector<std::string>& items, std::string_view separator) {
    const std::size_t shown = std::min(items.size(), most_listed);
    return as_utf8(
        fmt::format("{}{}", fmt::join(std::span(items).first(shown), separator),
                    shown < items.size() ? fmt::format(" and {} more", items.size() - shown) : ""));
}

/// Copies a hand-in into one tree of plain files, in which each archive has become a folder.
class Gatherer {
public:
    Gatherer(fs::path scratch, std::vector<std::string> refusals)
        : scratch_(std::move(scratch)), refusals_(std::move(refusals)) {
        fs::create_directories(tree());
    }

    [[nodiscard]] fs::path tree() const { return scratch_ / "tree"; }
    /// By their path in the tree.
    [[nodiscard]] const std::set<fs::path>& files() const { return files_; }
    [[nodiscard]] const std::vector<std::string>& refusals() const { return refusals_; }
    /// Whether a part of the solution may be among what this user cannot read.
    [[nodiscard]] bool has_unreadable() const { return has_unreadable_; }
    /// Whether a limit stopped the search.
    [[nodiscard]] bool gave_up() const { return entries_ > most_entries || bytes_ > most_bytes; }

    void gather(const fs::path& source, const fs::path& name, int nesting = 0) {
        if (gave_up()) {
            return;
        }
        ++entries_;
        try {
            const fs::file_status status = fs::symlink_status(source);
            const bool is_folder = fs::is_directory(status);
            if (!is_folder && !fs::is_regular_file(status)) {
                refuse(name.empty() ? source.filename() : name, "is a link or a device");
            } else if (::access(source.c_str(), is_folder ? R_OK | X_OK : R_OK) != 0) {
                refuse(name, "cannot be read");
                has_unreadable_ = has_unreadable_ || !is_document(name);
            } else if (is_folder) {
                gather_folder(source, name, nesting);
            } else if (name.has_filename() && !is_litter(name)) {
                gather_file(source, name, nesting);
            }
        } catch (const fs::filesystem_error& error) {
            if (!is_bad_name(error.code())) {
                throw;
            }
            refuse(name, fmt::format("cannot be read ({})", error.code().message()));
        }
    }

private:
    void refuse(const fs::path& name, std::string_view reason) {
        refusals_.push_back(fmt::format("{} {}", name.string(), reason));
    }

    void gather_folder(const fs::path& folder, const fs::path& name, int nesting) {
        for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(folder), {})) {
            // Unpacking by hand leaves the backslashes of a Windows archive in the names.
            std::string inner = entry.filename();
            if (inner.find("..") == std::string::npos && !inner.starts_with('\\')) {
                std::ranges::replace(inner, '\\', '/');
            }
            if (!is_litter(entry)) {
                gather(entry, name / inner, nesting);
            }
        }
    }

    void gather_file(const fs::path& source, const fs::path& name, int nesting) {
        if (!is_document(name) && looks_like_archive(source) && unpack(source, name, nesting)) {
            return;
        }
        const std::uintmax_t size = fs::file_size(source);
        if (lower_case(name.extension().string()) == ".zip") {
            refuse(name, "is damaged, or not an archive");
        } else if (fs::is_directory(tree() / name)) {
            refuse(name, "has the name of a folder");
        } else if (size <= (is_document(name) ? largest_document : largest_other_file)) {
            bytes_ += nesting == 0 ? size : 0;
            if (!files_.contains(name)) {
                write_files({{name, read_file(source)}}, tree());
            }
            files_.insert(name);
        } else if (is_source(name) || is_document(name)) {
            refuse(name, "is too large");
        }
    }

    /// Returns false if the file is no archive after all, as gzipped data is not.
    bool unpack(const fs::path& archive, const fs::path& name, int nesting) {
        if (nesting == deepest_nesting || ++archives_ > most_archives) {
            refuse(name, fmt::format("is past the limit of {} archives, nested {} deep",
                                     most_archives, deepest_nesting));
            return true;
        }
        const TemporaryDirectory contents(scratch_);
        const Unpacked unpacked =
            unpack_archive(archive, contents.path(), {most_bytes, most_entries, most_bytes});
        for (const auto& entry : fs::recursive_directory_iterator(contents.path())) {
            bytes_ += entry.is_regular_file() ? entry.file_size() : 0;
        }
        for (const RefusedEntry& entry : unpacked.refused) {
            refuse(fmt::format("{} in {}", entry.path, name.string()), entry.reason);
        }
        if (unpacked.outcome == Unpacked::Outcome::failed) {
            refuse(name, unpacked.failure);
        } else {
            gather_folder(contents.path(), name, nesting + 1);
        }
        return unpacked.outcome != Unpacked::Outcome::not_an_archive;
    }

    fs::path scratch_;
    std::vector<std::string> refusals_;
    std::set<fs::path> files_;
    std::uintmax_t entries_ = 0;
    std::uintmax_t bytes_ = 0;
    int archives_ = 0;
    bool has_unreadable_ = false;
};

bool is_named_solution(const fs::path& file) {
    return first_stem(without_copy_suffix(lower_case(file.filename().string()))) == "solution";
}

/// The files that have an equal claim to be the solution.
std::vector<fs::path> best_candidates(const Assignment& assignment, std::vector<fs::path> files,
                                      const fs::path& tree, const std::string& skeleton) {
    using Test = std::function<bool(const fs::path&)>;
    const std::array<Test, 5> preferences = {
        is_named_solution,
        // A whole course folder holds a solution for every assignment.
        [&](const fs::path& file) {
            return std::ranges::count(file, fs::path(assignment.name)) > 0;
        },
        [&](const fs::path& file) { return read_file(tree / file) != skeleton; },
        [&](const fs::path& file) {
            return read_file(tree / file).find("api.hpp") != std::string::npos;
        },
        [&](const fs::path& file) { return file.extension() == assignment.extension(); }};
    for (const Test& is_preferred : preferences) {
        if (files.size() > 1 && std::ranges::any_of(files, is_preferred)) {
            std::erase_if(files, std::not_fn(is_preferred));
        }
    }
    std::set<std::string> seen;
    std::erase_if(files, [&](const fs::path& file) {
        return !seen.insert(sha256(read_file(tree / file))).second;
    });
    return files;
}

/// A whole course folder also holds many documents that are not the student's.
std::vector<fs::path> write_ups(const Gatherer& gathered, const fs::path& beside) {
    std::vector<fs::path> documents;
    for (const fs::path& file : gathered.files()) {
        const std::string key = heading_key(file.filename().string());
        const bool is_likely = file.parent_path() == beside || !file.has_parent_path() ||
                               key.find("writeup") != std::string::npos ||
                               key.find("report") != std::string::npos || key.ends_with("pdf");
        if (is_document(file) && is_likely && documents.size() < most_documents) {
            documents.push_back(gathered.tree() / file);
        }
    }
    return documents;
}

/// Under one name, equal solutions have equal hashes.
Submission load_as_solution(const Assignment& assignment, const fs::path& tree,
                            const fs::path& file) {
    Submission submission = load_submission(assignment, tree / file);
    auto main = submission.files.extract(submission.main);
    submission.main = assignment.skeleton().filename();
    submission.files[submission.main] = std::move(main.mapped());
    submission.label = as_utf8(file);
    return submission;
}

void choose_solution(const Assignment& assignment, const Gatherer& gathered, Intake& intake) {
    const std::string skeleton = read_file(assignment.skeleton());
    std::vector<fs::path> sources;
    std::ranges::copy_if(gathered.files(), std::back_inserter(sources), is_source);
    const std::vector<fs::path> best =
        best_candidates(assignment, sources, gathered.tree(), skeleton);
    intake.documents = write_ups(gathered, best.empty() ? "" : best[0].parent_path());

    const std::string refusals = listed(gathered.refusals(), "; ");
    if (gathered.has_unreadable() ||
        (!refusals.empty() && (best.empty() || !is_named_solution(best[0])))) {
        intake.status = Status::refused;
        intake.problem = fmt::format("The solution cannot be reached: {}.", refusals);
    } else if (best.empty()) {
        intake.status = Status::missing;
        intake.problem =
            fmt::format("There is no {}. Handed in: {}.", assignment.skeleton().filename().string(),
                        gathered.files().empty()
                            ? "nothing"
                            : listed({gathered.files().begin(), gathered.files().end()}, ", "));
    } else if (best.size() > 1) {
        intake.status = Status::unclear;
        intake.problem = fmt::format("It is unclear which file is the solution: {}.",
                                     listed({best.begin(), best.end()}, ", "));
    } else {
        intake.submission = load_as_solution(assignment, gathered.tree(), best[0]);
        if (!refusals.empty()) {
            intake.remarks.push_back(fmt::format("Left out: {}.", refusals));
        }
        if (sources.size() > intake.submission->files.size() &&
            (!is_named_solution(best[0]) || read_file(gathered.tree() / best[0]) == skeleton)) {
            intake.remarks.push_back(
                fmt::format("Of {} source files, {} was taken as the solution.", sources.size(),
                            intake.submission->label));
        }
    }
}

}  // namespace

std::string_view name_of(Status status) {
    return std::array{"graded", "missing", "unclear", "refused", "pending"}.at(
        static_cast<std::size_t>(status));
}

Intake take_in(const Assignment& assignment, const HandIn& hand_in, const fs::path& scratch) {
    Gatherer gatherer(scratch, hand_in.refusals);
    for (const Piece& piece : hand_in.pieces) {
        gatherer.gather(piece.source, piece.name);
    }
    Intake intake;
    std::ranges::transform(hand_in.remarks, std::back_inserter(intake.remarks), as_utf8);
    if (gatherer.gave_up()) {
        intake.status = Status::refused;
        intake.problem = fmt::format("Unpacked, this is more than {} MiB or {} files.",
                                     most_bytes >> 20, most_entries);
        return intake;
    }
    try {
        choose_solution(assignment, gatherer, intake);
    } catch (const InputError& error) {
        // Where the scratch folder lies is of no use to the reader.
        std::string message = error.what();
        if (message.starts_with(gatherer.tree().string())) {
            message.erase(0, gatherer.tree().string().size() + 1);
        }
        intake.status = Status::refused;
        intake.problem = as_utf8(message);
    }
    return intake;
}

}  // namespace strand::classroom
