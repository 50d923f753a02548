#include "grader/apps/classroom/similarity.hpp"

#include <fmt/format.h>

#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/files.hpp"

namespace strand::classroom {

SimilarityFolder::SimilarityFolder(fs::path folder, const Assignment& assignment)
    : folder_(std::move(folder)) {
    add_file("base/skeleton.cpp", "skeleton", "base",
             load_submission(assignment, assignment.skeleton()));
    for (const std::string& rung : assignment.ladder) {
        if (assignment.has_rung(rung)) {
            add_file(fs::path("submissions") / ("reference-" + rung) / "reference.cpp",
                     "reference " + rung, "reference", load_rung(assignment, rung));
        }
    }
}

void SimilarityFolder::add(const std::string& id, const std::string& name,
                           const Submission& submission) {
    add_file(fs::path("submissions") / id / "solution.cpp", name, "student", submission);
}

void SimilarityFolder::finish() const {
    write_file(folder_ / "info.csv", list_);
}

void SimilarityFolder::add_file(const fs::path& file, const std::string& name, const char* label,
                                const Submission& submission) {
    std::string text;
    for (const auto& [path, contents] : submission.files) {
        text += path == submission.main ? "" : contents + "\n";
    }
    write_files({{file, text + submission.files.at(submission.main)}}, folder_);
    list_ += fmt::format("{},{},{},{}\n", csv_text(file), csv_text(name), label,
                         *file.begin() == "base");
}

}  // namespace strand::classroom
