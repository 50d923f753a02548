#include "grader/apps/classroom/grading_folder.hpp"

#include <fmt/format.h>

#include <random>

#include "grader/core/course/toml_table.hpp"
#include "grader/core/report/json.hpp"

namespace strand::classroom {
namespace {

constexpr int newest_folder_format = 1;

/// Removes what write_file() had begun when it was killed.
void remove_drafts(const fs::path& folder) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().filename().string().starts_with(".strand-")) {
            fs::remove(entry);
        }
    }
}

}  // namespace

FileLock GradingFolder::claim(const std::string& assignment) const {
    if (!fs::exists(manifest())) {
        create(assignment);
    }
    const TomlTable file(manifest());
    file.require_format(newest_folder_format);
    if (file.text("assignment") != assignment) {
        file.refuse("assignment", "is another one. Give each assignment its own folder with --out");
    }
    for (const fs::path& folder : {results(), sources(), tasks(), points(), replacements()}) {
        fs::create_directories(folder);
    }
    // Only the owner may change this, and a colleague may be the one who grades again.
    if ((fs::status(work()).permissions() & fs::perms::others_all) != fs::perms::none) {
        fs::permissions(work(), fs::perms::others_all, fs::perm_options::remove);
    }
    FileLock lock(work() / "lock");
    if (!lock.try_lock()) {
        throw InputError(fmt::format("another `strand grade` is using {}. Wait for it, or end it.",
                                     root_.string()));
    }
    fs::remove_all(scratch());
    fs::create_directories(scratch());
    fs::create_directories(students());
    remove_drafts(root_);
    remove_drafts(work());
    for (const fs::directory_entry& student : fs::directory_iterator(students())) {
        if (student.is_directory()) {
            remove_drafts(student);
        }
    }
    return lock;
}

void GradingFolder::create(const std::string& assignment) const {
    for (const fs::path& output : {students(), similarity(), work(), grades(), gradebook(),
                                   feedback(), class_page(), changes(), regrade()}) {
        if (std::error_code absent; fs::exists(output, absent)) {
            throw InputError(fmt::format(
                "{} was not made by `strand grade`, and would be replaced. Choose another --out.",
                output.string()));
        }
    }
    std::error_code error;
    fs::create_directories(root_, error);
    if (error || ::access(root_.c_str(), W_OK) != 0) {
        fail_to_write(root_, error ? error : std::error_code(errno, std::generic_category()));
    }
    // Nobody else can read the seed while it is written, or after.
    const TemporaryDirectory draft(root_);
    const fs::path file = draft.path() / "manifest";
    std::random_device random;
    write_file(file, fmt::format("format = {}\nassignment = \"{}\"\n"
                                 "# Seeds the hidden cases unless the course has a seed.\n"
                                 "seed = \"{:08x}{:08x}{:08x}{:08x}\"\n",
                                 newest_folder_format, assignment, random(), random(), random(),
                                 random()));
    fs::permissions(file, fs::perms::others_all, fs::perm_options::remove);
    fs::rename(file, manifest());
}

std::string GradingFolder::assignment() const {
    if (std::error_code absent; !fs::exists(manifest(), absent)) {
        throw InputError(fmt::format("{} is no grading folder. Name the --out of a `strand grade`.",
                                     root_.string()));
    }
    const TomlTable file(manifest());
    file.require_format(newest_folder_format);
    return file.text("assignment");
}

std::string GradingFolder::own_seed() const {
    return TomlTable(manifest()).text("seed");
}

std::string GradingFolder::keep(const Submission& submission) const {
    std::string hash = submission.sha256();
    if (!fs::exists(sources() / hash)) {
        const TemporaryDirectory draft(scratch());
        write_files(submission.files, draft.path() / hash);
        std::error_code error;
        fs::rename(draft.path() / hash, sources() / hash, error);
        // Another thread may have kept an equal solution meanwhile.
        if (error && !fs::exists(sources() / hash)) {
            throw fs::filesystem_error("cannot keep a solution", sources(), error);
        }
    }
    return hash;
}

Submission GradingFolder::kept(const Assignment& assignment, const std::string& sha256) const {
    Submission submission =
        load_submission(assignment, sources() / sha256 / assignment.skeleton().filename());
    if (submission.sha256() != sha256) {
        throw MachineError(fmt::format("{} is damaged. Remove it, and run this again.",
                                       (sources() / sha256).string()));
    }
    return submission;
}

std::optional<Report> GradingFolder::result(const std::string& key) const {
    const fs::path file = result_file(key);
    return fs::exists(file) ? report_from_json(read_file(file), file.string()) : std::nullopt;
}

void update_file(const fs::path& path, const std::string& contents) {
    if (!fs::exists(path) || read_file(path) != contents) {
        write_file(path, contents);
    }
}

}  // namespace strand::classroom
