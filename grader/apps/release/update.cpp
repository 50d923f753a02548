#include "grader/apps/release/update.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "grader/apps/release/package.hpp"
#include "grader/apps/release/student_copy.hpp"
#include "grader/core/course/version.hpp"
#include "grader/support/process.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

/// Holds the files of an update until each has been moved to its place. The Makefile knows it too.
constexpr const char* staging_folder = ".update";

bool is_listed(const BundleRecords& records, const fs::path& path) {
    return std::ranges::any_of(records,
                               [&](const auto& one) { return one.second.digests.contains(path); });
}

/// The digest that the copy's latest record of a file gives it; empty if there is none.
std::string released_digest(const BundleRecords& records, const fs::path& path) {
    std::pair<std::int64_t, std::string> latest;
    for (const auto& [part, record] : records) {
        if (const auto found = record.digests.find(path); found != record.digests.end()) {
            latest = std::max(latest, {record.released, found->second});
        }
    }
    return latest.second;
}

/// Whether a file is as some bundle brought it. Assignments may share one.
bool is_as_released(const BundleRecords& records, const fs::path& path, std::string_view text) {
    return std::ranges::any_of(records, [&, digest = digest_of(path, text)](const auto& one) {
        const auto found = one.second.digests.find(path);
        return found != one.second.digests.end() && found->second == digest;
    });
}

std::optional<std::string> contents_of(const fs::path& file) {
    return fs::is_regular_file(file) ? std::optional(read_file(file, SIZE_MAX)) : std::nullopt;
}

/// Sets aside the files that the course has dropped since this last ran. It is a script because
/// `make` needs it too, before there is a grader. A copy from the first release has none yet.
std::string tidy_files(const fs::path& root) {
    const fs::path script = root / "tools" / "tidy.sh";
    if (!fs::exists(script)) {
        return "";
    }
    const Completed result = run({{"bash", script}});
    if (!result.succeeded()) {
        throw MachineError(fmt::format("{} failed. Mend the cause, and run this again:\n{}",
                                       script.string(), excerpt(result.output)));
    }
    return printable(result.output);
}

/// It may be killed anywhere, and run again.
void move_into_place(const fs::path& root) {
    const fs::path staged = root / staging_folder;
    for (const fs::path& file : std::set<fs::path>(fs::recursive_directory_iterator(staged), {})) {
        const fs::path path = file.lexically_relative(staged);
        if (fs::is_directory(file)) {
            fs::create_directories(root / path);
        } else if (!is_within(path, "skeletons") || !is_there(root / path)) {
            fs::rename(file, root / path);
        }
    }
}

/// Throws InputError unless a file can be put at `path`, since no update may stop half-way.
void require_room(const fs::path& root, const fs::path& path) {
    fs::path folder = (root / path).parent_path();
    while (!is_there(folder)) {
        folder = folder.parent_path();
    }
    const bool is_folder = fs::is_directory(fs::symlink_status(root / path));
    if (is_folder || !fs::is_directory(folder) || ::access(folder.c_str(), W_OK) != 0) {
        throw InputError(fmt::format(
            "nothing was updated, since {0} is in the way of the file {1}, or is read-only. Move "
            "{0} or make it writable, and run this again.",
            (is_folder ? root / path : folder).string(), path.string()));
    }
}

/// A student may apply last week's bundle after this week's, and must lose no correction by it.
std::vector<std::string> drop_what_is_newer_here(const BundleRecords& here,
                                                 IncomingBundle& bundle) {
    BundleRecords current = bundle.records;
    BundleRecords outdated;
    std::int64_t released = 0;
    for (const auto& [part, record] : bundle.records) {
        released = std::max(released, record.released);
    }
    std::vector<std::string> parts;
    for (const auto& [part, record] : here) {
        if (record.released <= released) {
            continue;
        }
        const std::size_t dropped = std::erase_if(bundle.files, [&](const auto& file) {
            return record.digests.contains(file.first) || file.first == record_path(part);
        });
        if (current.contains(part) || (dropped > 0 && current.empty())) {
            parts.push_back(part);
        }
        outdated.insert(current.extract(part));
    }
    std::erase_if(bundle.files, [&](const auto& file) {
        return is_listed(outdated, file.first) && !is_listed(current, file.first);
    });
    return parts;
}

/// A folder made by `strand init` uses an installed grader, and has Makefiles and pages of its own.
void drop_grader(FileSet& files) {
    std::erase_if(files, [](const auto& file) {
        const fs::path& path = file.first;
        return path == record_path("") ||
               std::ranges::none_of(
                   std::array{"assignments", "skeletons", "targets", "datasets/samples",
                              "course.toml", "tools/tidy.sh", "tools/first-bundles.txt"},
                   [&](const char* kept) { return is_within(path, kept); });
    });
}

/// What students see of an assignment, to be compared before and after.
struct Edition {
    VersionParts parts;
    std::optional<std::string> handout;
    std::optional<std::string> wording;
    std::optional<std::string> skeleton;
    std::string due;
    fs::path solution;
};

std::map<std::string, Edition> editions_of(const Course& copy) {
    std::map<std::string, Edition> editions;
    BundleRecords records = read_records(copy.root());
    for (const fs::path& folder : fs::directory_iterator(copy.root() / "assignments")) {
        if (!fs::exists(folder / "assignment.toml")) {
            continue;
        }
        const std::string name = folder.filename();
        Edition& edition = editions[name];
        edition.handout = contents_of(folder / "README.md");
        edition.wording = contents_of(folder / "assignment.toml");
        edition.due = records[name].due;
        try {
            const Assignment assignment = copy.assignment(name);
            edition.solution = assignment.skeleton().lexically_relative(copy.root());
            edition.skeleton = contents_of(copy.root() / skeleton_kept_for(edition.solution));
            edition.parts = version_parts(assignment);
        } catch (const InputError&) {
            // The update may be what mends it, or may bring a grader that can read it.
            edition.parts.clear();
        }
    }
    return editions;
}

std::string skeleton_news(const fs::path& root, const Edition& before, const Edition& after) {
    if (contents_of(root / after.solution) == after.skeleton) {
        return fmt::format("The skeleton changed. You had not started, so {} is the new one.",
                           after.solution.string());
    }
    return fmt::format("The skeleton {}. Your solution is untouched: compare it with {}.",
                       before.skeleton ? "changed" : "may have changed",
                       skeleton_kept_for(after.solution).string());
}

std::vector<std::string> changes_between(const fs::path& root, const Edition& before,
                                         const Edition& after) {
    std::vector<std::string> changes;
    const bool are_readable = !before.parts.empty() && !after.parts.empty();
    if (are_readable && before.parts != after.parts) {
        std::vector<std::string> names;
        for (const auto& [name, digest] : after.parts) {
            if (before.parts.at(name) != digest) {
                names.push_back(name);
            }
        }
        changes.push_back(
            fmt::format("Version {} is now {}, with changes to {}. Run `make check` again.",
                        version_of(before.parts), version_of(after.parts), fmt::join(names, ", ")));
    } else if (before.wording != after.wording) {
        changes.emplace_back(are_readable ? "Hints or other wording changed, and no result does."
                                          : "assignment.toml changed. Run `make check` again.");
    }
    if (before.handout != after.handout) {
        changes.emplace_back("The handout changed.");
    }
    if (after.skeleton && before.skeleton != after.skeleton &&
        (before.skeleton || contents_of(root / after.solution) != after.skeleton)) {
        changes.push_back(skeleton_news(root, before, after));
    }
    if (before.due != after.due) {
        changes.push_back(after.due.empty() ? "It has no deadline any more."
                                            : fmt::format("It is now due {}.", after.due));
    }
    return changes;
}

/// Leaves in `files` those that are to be written, and returns what they would replace that may be
/// the student's.
FileSet choose_files(const fs::path& root, const BundleRecords& here, FileSet& files,
                     Update& update) {
    FileSet at_risk;
    std::erase_if(files, [&](const auto& file) {
        const auto& [path, text] = file;
        const std::optional<std::string> present = contents_of(root / path);
        if (is_within(path, "skeletons")
                ? is_there(root / path)
                : present && digest_of(path, *present) == digest_of(path, text)) {
            return true;
        }
        const bool is_record = is_within(path, "targets") && path.filename() == "bundle.toml";
        if (present && !is_record && !is_as_released(here, path, *present)) {
            if (released_digest(here, path) == digest_of(path, text)) {
                update.edits_kept.push_back(path);
                return true;
            }
            at_risk[path] = *present;
        }
        require_room(root, path);
        update.files_changed += is_record ? 0 : 1;
        update.grader_changed |= is_within(path, "grader");
        return false;
    });
    return at_risk;
}

/// These are never staged: by the time that a killed update is completed, they may hold work.
void renew_unstarted(const fs::path& root, const FileSet& files) {
    for (const auto& [path, text] : files) {
        const fs::path solution = solution_started_from(path);
        if (const auto old_text = solution.empty() ? std::nullopt : contents_of(root / path);
            old_text && old_text == contents_of(root / solution)) {
            write_file(root / solution, text);
        }
    }
}

void complete(const Course& copy, Update& update) {
    move_into_place(copy.root());
    update.tidied += tidy_files(copy.root());
    try {
        write_index(copy);
    } catch (const InputError&) {
        // The grader that was just brought in completes the index when it first runs.
        update.grader_changed = true;
    }
    fs::remove_all(copy.root() / staging_folder);
}

}  // namespace

Update apply_bundle(const Course& copy, IncomingBundle bundle) {
    const fs::path& root = copy.root();
    if (copy.is_installed() || (!is_student_copy(copy) && fs::exists(root / "reference"))) {
        throw InputError(
            fmt::format("{} is {}, and was left alone. Run this in a copy that came from a bundle.",
                        root.string(),
                        copy.is_installed() ? "the installed course" : "the instructor's course"));
    }
    finish_update(copy);
    FileLock lock(root);
    lock.lock();
    require_room(root, staging_folder);
    const BundleRecords here = read_records(root);
    const std::map<std::string, Edition> before = editions_of(copy);

    std::set<std::string> brought;
    for (const auto& [path, text] : bundle.files) {
        if (path.filename() == "assignment.toml") {
            brought.insert(path.parent_path().filename());
        }
    }

    Update update;
    update.newer_here = drop_what_is_newer_here(here, bundle);
    if (!fs::exists(root / "CMakeLists.txt") && fs::exists(root / "tools" / "course.mk") &&
        !fs::exists(root / "cmake")) {
        drop_grader(bundle.files);
    }
    if (const FileSet at_risk = choose_files(root, here, bundle.files, update); !at_risk.empty()) {
        update.aside = first_free(root / "replaced", "", "").lexically_relative(root);
        write_files(at_risk, root / update.aside);
        for (const auto& [path, text] : at_risk) {
            update.set_aside.push_back(path);
        }
    }
    if (!bundle.files.empty()) {
        update.tidied = tidy_files(root);
        renew_unstarted(root, bundle.files);
        write_package(bundle.files, root / staging_folder);
        complete(copy, update);
    }

    for (const auto& [name, after] : editions_of(copy)) {
        if (!before.contains(name)) {
            update.changes[name] = {fmt::format("New{}. Start with assignments/{}/README.md.",
                                                after.due.empty() ? "" : ", due " + after.due,
                                                name)};
        } else if (auto changes = changes_between(root, before.at(name), after); !changes.empty()) {
            if (!brought.contains(name)) {
                changes.emplace_back(
                    "This bundle lacks it, but has files that it shares. If its check gives "
                    "grader-error, ask for a bundle with both.");
            }
            update.changes[name] = std::move(changes);
        }
    }
    return update;
}

bool finish_update(const Course& copy) {
    if (!fs::exists(copy.root() / staging_folder)) {
        return false;
    }
    FileLock lock(copy.root());
    lock.lock();
    const bool was_cut_short = fs::exists(copy.root() / staging_folder);
    if (Update unreported; was_cut_short) {
        complete(copy, unreported);
    }
    return was_cut_short;
}

}  // namespace strand
