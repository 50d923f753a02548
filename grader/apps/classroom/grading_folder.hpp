/// \file
/// The folder that a class is graded into. Whatever a later run trusts appears there in one step.
#pragma once

#include <optional>
#include <string>

#include "grader/core/course/sources.hpp"
#include "grader/core/report/report.hpp"
#include "grader/support/files.hpp"

namespace strand::classroom {

/// docs/instructors/grading.md lists its contents. All members may be called from several
/// processes.
class GradingFolder {
public:
    explicit GradingFolder(const fs::path& root)
        : root_(fs::weakly_canonical(fs::absolute(root) / "x").parent_path()) {}

    /// Sets the folder up for `assignment`, or checks that it was, and clears what a killed run
    /// left. No other run may use it while the lock lives. Throws InputError.
    [[nodiscard]] FileLock claim(const std::string& assignment) const;

    /// The one that the folder is for. Throws InputError if it is no grading folder.
    [[nodiscard]] std::string assignment() const;
    /// The secret that was made with the folder, for courses that have none.
    [[nodiscard]] std::string own_seed() const;

    [[nodiscard]] const fs::path& root() const { return root_; }
    [[nodiscard]] fs::path students() const { return root_ / "students"; }
    [[nodiscard]] fs::path points() const { return root_ / "points"; }
    [[nodiscard]] fs::path replacements() const { return root_ / "replacements"; }
    [[nodiscard]] fs::path similarity() const { return root_ / "similarity"; }
    [[nodiscard]] fs::path grades() const { return root_ / "grades.csv"; }
    [[nodiscard]] fs::path gradebook() const { return root_ / "gradebook.csv"; }
    [[nodiscard]] fs::path feedback() const { return root_ / "feedback.zip"; }
    [[nodiscard]] fs::path class_page() const { return root_ / "class.html"; }
    [[nodiscard]] fs::path changes() const { return root_ / "changes.csv"; }
    [[nodiscard]] fs::path regrade() const { return root_ / "regrade.csv"; }
    [[nodiscard]] fs::path work() const { return root_ / "work"; }
    [[nodiscard]] fs::path options() const { return work() / "options.json"; }
    [[nodiscard]] fs::path ledger() const { return work() / "marks.json"; }
    [[nodiscard]] fs::path scratch() const { return work() / "scratch"; }
    [[nodiscard]] fs::path tasks() const { return work() / "tasks"; }
    [[nodiscard]] fs::path results() const { return work() / "results"; }

    /// Keeps a solution under its hash, and returns that.
    [[nodiscard]] std::string keep(const Submission& submission) const;
    [[nodiscard]] Submission kept(const Assignment& assignment, const std::string& sha256) const;

    [[nodiscard]] fs::path result_file(const std::string& key) const {
        return results() / (key + ".json");
    }
    /// Nothing if there is none, or if it is damaged.
    [[nodiscard]] std::optional<Report> result(const std::string& key) const;

private:
    [[nodiscard]] fs::path manifest() const { return root_ / "grading.toml"; }
    [[nodiscard]] fs::path sources() const { return work() / "sources"; }
    void create(const std::string& assignment) const;

    fs::path root_;
};

/// Writes a file unless it already has these contents, so that its date tells when they changed.
void update_file(const fs::path& path, const std::string& contents);

}  // namespace strand::classroom
