#include "grader/apps/classroom/similarity.hpp"

#include <fmt/format.h>

#include "grader/apps/classroom/sheet.hpp"

namespace strand::classroom {

void write_similarity(const fs::path& folder, const Assignment& assignment,
                      const std::vector<Student>& students, const GradingFolder& kept) {
    std::string list = "filename,full_name,label,ignored\n";  // Dolos reads it.
    const auto add = [&](const std::string& file, const std::string& name, std::string_view label,
                         const Submission& submission) {
        std::string text;
        for (const auto& [path, contents] : submission.files) {
            text += path == submission.main ? "" : contents + "\n";
        }
        write_files({{file, text + submission.files.at(submission.main)}}, folder);
        list +=
            fmt::format("{},{},{},{}\n", csv_text(file), csv_text(name), label, label == "base");
    };
    add("base/skeleton.cpp", "skeleton", "base",
        load_submission(assignment, assignment.skeleton()));
    for (const std::string& rung : assignment.ladder) {
        if (assignment.has_rung(rung)) {
            add("submissions/reference-" + rung + "/reference.cpp", "reference " + rung,
                "reference", load_rung(assignment, rung));
        }
    }
    for (const Student& student : students) {
        if (!student.sha256.empty()) {
            add("submissions/" + student.id() + "/solution.cpp", student.name(), "student",
                kept.kept(assignment, student.sha256));
        }
    }
    write_file(folder / "info.csv", list);
}

}  // namespace strand::classroom
