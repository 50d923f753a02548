#include "grader/apps/classroom/intake.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <span>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/gathering.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/encoding.hpp"

namespace strand::classroom {
namespace {

constexpr std::size_t most_documents = 20;
constexpr std::size_t most_listed = 6;

template <class Items>
std::string listed(const Items& all, std::string_view separator = ", ") {
    const std::vector<std::string> items(all.begin(), all.end());
    const std::size_t shown = std::min(items.size(), most_listed);
    return one_line(
        fmt::format("{}{}", fmt::join(std::span(items).first(shown), separator),
                    shown < items.size() ? fmt::format(" and {} more", items.size() - shown) : ""));
}

/// The file's name in lower case, and without the marks of a copy.
std::string plain_name(const fs::path& file) {
    return without_copy_suffix(lower_case(file.filename().string()));
}

bool is_named_solution(const fs::path& file) {
    return first_stem(plain_name(file)) == "solution";
}

/// Whether a solution may be inside, in a form that only a person can get at. Canvas and Moodle
/// make pages of what was typed into their forms, be it code or a link.
bool may_hide_solution(const fs::path& file) {
    const std::string name = plain_name(file);
    return is_named_solution(file) || has_archive_name(file) || is_header(file) ||
           name == "text.html" || name == "link.html" || name == "onlinetext.html";
}

/// An archive without an extension, a folder and a name that was lost may hold anything.
bool may_hold_code(const fs::path& file) {
    return is_source(file) || is_header(file) || has_archive_name(file) || !file.has_extension();
}

class SolutionFinder {
public:
    SolutionFinder(const Assignment& assignment, const Gathered& gathered, bool is_joined)
        : assignment_(assignment),
          gathered_(gathered),
          is_joined_(is_joined),
          skeleton_(read_file(assignment.skeleton())) {}

    /// Throws InputError if a file of the solution is too large, or no text.
    void find(Intake& intake) const {
        const std::vector<fs::path> sources = candidates();
        const std::vector<fs::path> best = distinct(best_of_each_hand_in(sources));
        const std::vector<fs::path> documents =
            write_ups(best.empty() ? "" : best[0].parent_path());
        for (const fs::path& document : documents) {
            intake.documents.push_back(gathered_.tree / document);
        }
        if (best.size() != 1 || may_have_lost_solution(best[0])) {
            explain_lack(best, intake);
            return;
        }
        Submission submission = load(best[0]);
        if (const std::string lacking = header_out_of_reach(submission, best[0].parent_path());
            !lacking.empty()) {
            intake.status = Status::refused;
            intake.problem = one_line(lacking);
            return;
        }
        if (!gathered_.refusals.empty()) {
            intake.remarks.emplace_back(fmt::format("Left out: {}.", refusals()),
                                        FlagKind::hand_in);
        }
        const std::set<fs::path> unused = not_used(best[0], submission, documents);
        if (std::ranges::any_of(unused, is_source) &&
            (!is_named_solution(best[0]) || text_of(best[0]) == skeleton_)) {
            intake.remarks.emplace_back(
                fmt::format("Of {} source files, {} was taken as the solution.", sources.size(),
                            submission.label),
                FlagKind::hand_in);
        }
        if (!unused.empty()) {
            intake.remarks.emplace_back(fmt::format("Not used: {}.", listed(unused)),
                                        FlagKind::unused);
        }
        intake.submission = std::move(submission);
    }

private:
    /// What cannot be decoded is still a candidate, and is refused if it is chosen.
    [[nodiscard]] std::string text_of(const fs::path& file) const {
        try {
            return read_text_file(gathered_.tree / file, most_bytes_handed_in);
        } catch (const InputError&) {
            return "";
        }
    }

    [[nodiscard]] bool includes_api(const fs::path& file) const {
        const std::string text = text_of(file);
        return std::ranges::any_of(quoted_includes(text),
                                   [](auto name) { return name.ends_with("api.hpp"); });
    }

    [[nodiscard]] std::vector<fs::path> candidates() const {
        std::vector<fs::path> files;
        std::ranges::copy_if(gathered_.files, std::back_inserter(files), [&](const fs::path& file) {
            return is_source(file) && !gathered_.spares.contains(file);
        });
        if (files.empty()) {
            std::ranges::copy_if(gathered_.files, std::back_inserter(files), [&](const auto& file) {
                return (plain_name(file) == "solution.txt" || plain_name(file) == "solution") &&
                       includes_api(file);
            });
        }
        return files;
    }

    /// The files that have an equal claim to be the solution.
    [[nodiscard]] std::vector<fs::path> best_of(std::vector<fs::path> files) const {
        std::set<std::string> included;
        const std::array<std::function<bool(const fs::path&)>, 6> preferences = {
            is_named_solution,
            // A whole course folder holds a solution for every assignment.
            [&](const fs::path& file) {
                return std::ranges::count(file, fs::path(assignment_.name)) > 0;
            },
            [&](const fs::path& file) { return !is_skeleton(text_of(file)); },
            [&](const fs::path& file) { return !included.contains(plain_name(file)); },
            [&](const fs::path& file) { return includes_api(file); },
            [&](const fs::path& file) { return file.extension() == assignment_.extension(); }};
        for (const fs::path& file : files) {
            // A test's main() may include the solution, and a solution its helpers.
            const std::string text = files.size() > 1 ? text_of(file) : "";
            if (text.find("int main") == std::string::npos) {
                std::ranges::transform(quoted_includes(text),
                                       std::inserter(included, included.end()), plain_name);
            }
        }
        for (const auto& is_preferred : preferences) {
            if (files.size() > 1 && std::ranges::any_of(files, is_preferred)) {
                std::erase_if(files, std::not_fn(is_preferred));
            }
        }
        return files;
    }

    /// Windows may have changed the ends of its lines.
    [[nodiscard]] bool is_skeleton(std::string text) const {
        std::erase(text, '\r');
        return text == skeleton_;
    }

    /// No member's file is preferred to another's.
    [[nodiscard]] std::vector<fs::path> best_of_each_hand_in(
        const std::vector<fs::path>& sources) const {
        std::map<fs::path, std::vector<fs::path>> hand_ins;
        for (const fs::path& file : sources) {
            hand_ins[is_joined_ ? *file.begin() : ""].push_back(file);
        }
        std::vector<fs::path> best;
        for (const auto& [folder, files] : hand_ins) {
            std::ranges::copy(best_of(files), std::back_inserter(best));
        }
        return best;
    }

    [[nodiscard]] std::vector<fs::path> distinct(std::vector<fs::path> files) const {
        std::set<std::string> seen;
        if (files.size() > 1) {
            std::erase_if(files, [&](const fs::path& file) {
                return !seen.insert(load(file).sha256()).second;
            });
        }
        return files;
    }

    /// Under one name, equal solutions have equal hashes.
    [[nodiscard]] Submission load(const fs::path& file) const {
        Submission submission = load_submission(assignment_, gathered_.tree / file);
        auto main = submission.files.extract(submission.main);
        submission.main = assignment_.skeleton().filename();
        submission.files[submission.main] = std::move(main.mapped());
        submission.label = one_line(file.string());
        return submission;
    }

    /// A link or a path that leads elsewhere holds no work, but a damaged file may hold the latest.
    [[nodiscard]] bool may_have_lost_solution(const fs::path& best) const {
        const bool is_certain = is_named_solution(best) && !is_skeleton(text_of(best));
        return std::ranges::any_of(gathered_.refusals, [&](const RefusedEntry& entry) {
            return may_hold_code(entry.path) && !(entry.is_unsafe() && is_certain);
        });
    }

    [[nodiscard]] std::string refusals() const {
        std::vector<std::string> lines;
        std::ranges::transform(gathered_.refusals, std::back_inserter(lines), &RefusedEntry::said);
        return listed(lines, "; ");
    }

    void explain_lack(const std::vector<fs::path>& best, Intake& intake) const {
        std::set<fs::path> all = gathered_.files;
        all.insert(gathered_.passed_over.begin(), gathered_.passed_over.end());
        if (!gathered_.refusals.empty() && best.size() <= 1) {
            intake.status = Status::refused;
            intake.problem = fmt::format("The solution cannot be reached: {}.", refusals());
        } else if (best.empty()) {
            const bool is_hidden = std::ranges::any_of(all, may_hide_solution);
            intake.status = is_hidden ? Status::unclear : Status::missing;
            intake.problem = fmt::format("There is no {}{}. Handed in: {}.",
                                         assignment_.skeleton().filename().string(),
                                         is_hidden ? ", unless it is inside another file" : "",
                                         all.empty() ? "nothing" : listed(all));
        } else {
            intake.status = Status::unclear;
            intake.problem =
                fmt::format("It is unclear which file is the solution: {}.", listed(best));
        }
    }

    /// Whether the course gave students a file of this name.
    [[nodiscard]] bool is_given(const fs::path& file) const {
        std::vector<fs::path> folders = {assignment_.folder()};
        for (const std::string& shared : assignment_.shared_folders) {
            folders.push_back(assignment_.folder().parent_path() / shared);
        }
        return file.filename() == "Makefile" ||
               std::ranges::any_of(folders, [&](const fs::path& folder) {
                   std::error_code absent;
                   return fs::is_regular_file(folder / file.filename(), absent);
               });
    }

    /// Says which header the solution cannot include although it was handed in, as when a platform
    /// keeps no folders. The compiler's error would then not be the student's.
    [[nodiscard]] std::string header_out_of_reach(const Submission& submission,
                                                  const fs::path& folder) const {
        for (const auto& [path, text] : submission.files) {
            for (const std::string_view name : quoted_includes(text)) {
                const fs::path header = with_slashes(std::string(name));
                if (submission.files.contains((path.parent_path() / header).lexically_normal()) ||
                    is_given(header)) {
                    continue;
                }
                // Elsewhere in a whole course folder lie the simulator's cuda_runtime.h and more.
                const auto is_meant = [&](const fs::path& file) {
                    return plain_name(file) == plain_name(header) &&
                           (file.string().starts_with((folder / "").string()) ||
                            !gathered_.files.contains(file));
                };
                const auto file = std::ranges::find_if(gathered_.files, is_meant);
                const auto refusal =
                    std::ranges::find_if(gathered_.refusals, is_meant, &RefusedEntry::path);
                if (refusal != gathered_.refusals.end()) {
                    return fmt::format("{} includes \"{}\", but {}.", path.string(), name,
                                       refusal->said());
                }
                // A header may wrap the system's of the same name.
                if (file != gathered_.files.end() && plain_name(path) != plain_name(header)) {
                    return fmt::format(
                        "{} includes \"{}\", which was handed in as {}, where it is "
                        "not found.",
                        path.string(), name, file->string());
                }
            }
        }
        return "";
    }

    /// A whole course folder also holds many documents that are not the student's.
    [[nodiscard]] std::vector<fs::path> write_ups(const fs::path& beside) const {
        std::vector<fs::path> documents;
        for (const auto is_kind : {is_document, is_picture}) {
            std::ranges::copy_if(gathered_.files, std::back_inserter(documents), is_kind);
        }
        if (documents.size() > most_documents) {
            std::erase_if(documents, [&](const fs::path& file) {
                const std::string key = heading_key(file.filename().string());
                return file.parent_path() != beside && file.has_parent_path() &&
                       key.find("writeup") == std::string::npos &&
                       key.find("report") == std::string::npos && !key.ends_with("pdf");
            });
            documents.resize(std::min(documents.size(), most_documents));
        }
        return documents;
    }

    [[nodiscard]] std::set<fs::path> not_used(const fs::path& solution,
                                              const Submission& submission,
                                              const std::vector<fs::path>& documents) const {
        std::set<fs::path> unused = gathered_.files;
        std::set<std::string> used_names = {plain_name(solution)};
        for (const auto& [path, text] : submission.files) {
            unused.erase(path == submission.main ? solution : solution.parent_path() / path);
            used_names.insert(plain_name(path));
        }
        std::erase_if(unused, [&](const fs::path& file) {
            const bool is_copy = file.parent_path() == solution.parent_path() &&
                                 !gathered_.spares.empty() && used_names.contains(plain_name(file));
            return is_copy || gathered_.spares.contains(file) || is_given(file) ||
                   std::ranges::count(documents, file) > 0;
        });
        unused.insert(gathered_.passed_over.begin(), gathered_.passed_over.end());
        return unused;
    }

    const Assignment& assignment_;
    const Gathered& gathered_;
    bool is_joined_;
    std::string skeleton_;
};

}  // namespace

std::string_view name_of(Status status) {
    return std::array{"graded", "missing", "unclear", "refused", "pending"}.at(
        static_cast<std::size_t>(status));
}

Intake take_in(const Assignment& assignment, const HandIn& hand_in, const fs::path& scratch) {
    const Gathered gathered = gather(hand_in, scratch);
    Intake intake;
    for (const Flag& remark : hand_in.remarks) {
        intake.remarks.emplace_back(one_line(remark.text), remark.kind);
    }
    if (gathered.is_past_limit) {
        intake.status = Status::refused;
        intake.problem = fmt::format("Unpacked, this is more than {} MiB or {} files.",
                                     most_bytes_handed_in >> 20, most_files_handed_in);
        return intake;
    }
    try {
        SolutionFinder(assignment, gathered, hand_in.is_joined).find(intake);
    } catch (const InputError& error) {
        // Where the scratch folder lies is of no use to the reader.
        std::string message = error.what();
        if (message.starts_with(gathered.tree.string())) {
            message.erase(0, gathered.tree.string().size() + 1);
        }
        intake.status = Status::refused;
        intake.problem = one_line(message);
    }
    return intake;
}

}  // namespace strand::classroom
