#include "grader/apps/classroom/publish.hpp"

#include <fmt/format.h>

#include <set>

#include "grader/apps/classroom/feedback.hpp"
#include "grader/apps/classroom/similarity.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/archive/archive.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/progress.hpp"

namespace strand::classroom {
namespace {

/// A report that no row of grades.csv stands behind could be sent out by mistake.
void remove_former_students(ClassList& list, const GradingFolder& folder) {
    std::set<fs::path> former(fs::directory_iterator(folder.students()), {});
    for (const Student& student : list.students) {
        former.erase(folder.students() / student.id());
    }
    std::erase_if(former, [](const fs::path& entry) { return !fs::is_directory(entry); });
    for (const fs::path& entry : former) {
        for (const char* made_here : {"report.json", "report.html", "submission", "documents"}) {
            fs::remove_all(entry / made_here);
        }
        std::error_code holds_more;
        fs::remove(entry, holds_more);
    }
    if (!former.empty()) {
        list.warnings.emplace_back(
            fmt::format("The reports of {} from an earlier run, and not in this one, were "
                        "removed. They come back at once with their submissions.",
                        counted(former.size(), "student")));
    }
}

/// Empty if there is none. The student's status then says why.
Report result_of(Student& student, const GradingFolder& folder) {
    if (student.sha256.empty()) {
        return {};
    }
    std::optional<Report> result = folder.result(student.result_key);
    student.status = result ? Status::graded : Status::pending;
    student.problem = result ? ""
                      : student.result_key.empty()
                          ? "This awaits a regrade of the class, since the maximum has changed."
                          : "This has not been checked yet.";
    return std::move(result).value_or(Report());
}

}  // namespace

std::vector<Entry> entries_of(std::vector<Student> students, const Rules& rules,
                              const GradingFolder& folder) {
    std::vector<Entry> entries;
    for (Student& student : students) {
        Report report = result_of(student, folder);
        const Mark mark = settle(student, rules, report);
        entries.push_back(entry_for(student, mark, report));
    }
    return entries;
}

Overview publish(ClassList& list, const Assignment& assignment, const Rules& rules,
                 const std::string& backend, const GradingFolder& folder,
                 const Resemblances& resemblances,
                 const std::function<void(std::vector<Entry>)>& record) {
    progress("writing the reports");
    const TemporaryDirectory drafts(folder.scratch());
    const fs::path feedback = drafts.path() / "feedback";
    fs::create_directory(feedback);
    Overview overview = {rules};
    std::vector<Entry> entries;
    for (Student& student : list.students) {
        throw_if_interrupted();
        Report report = result_of(student, folder);
        report.assignment = assignment.name;
        report.backend = student.status == Status::graded ? report.backend : backend;
        const Mark mark = settle(student, rules, report);
        const std::string page = student_page(student, mark, report);
        if (student.handed_in() && student.status != Status::pending &&
            !add_feedback(list.platform, student, report, page, feedback)) {
            report.flags.emplace_back("The platform takes no report back for this hand-in.",
                                      FlagKind::hand_in);
        }
        fs::create_directories(folder.students() / student.id());
        update_file(folder.students() / student.id() / "report.json", to_json_text(report));
        update_file(folder.students() / student.id() / "report.html", page);
        overview.add(student, mark, report);
        entries.push_back(entry_for(student, mark, report));
    }
    record(std::move(entries));
    remove_former_students(list, folder);
    write_similarity(drafts.path() / "similarity", assignment, list.students, folder);
    resemblances.write_pages(drafts.path() / "similarity");
    if (fs::exists(folder.similarity())) {
        fs::rename(folder.similarity(), drafts.path() / "former");
    }
    fs::rename(drafts.path() / "similarity", folder.similarity());
    update_file(folder.grades(), overview.to_csv());
    fs::remove(folder.feedback());  // One from an earlier run may hold other marks.
    try {
        pack_archive(feedback, folder.feedback());
    } catch (const NoArchiver& error) {
        // A cluster's node may lack libarchive, and the marks do not need it.
        list.warnings.emplace_back(
            fmt::format("There is no feedback.zip. Run the same command on a machine that has "
                        "libarchive; nothing is checked twice. ({})",
                        error.what()));
    }
    return overview;
}

std::string filled_gradebook(const Roster& roster, const MarkColumn& column,
                             const Overview& overview) {
    const double theirs = column.maximum.value_or(0);
    const double ours = overview.rules.maximum();
    const double scale = theirs > 0 && ours > 0 ? theirs / ours : 1;
    std::map<std::size_t, double> marks;
    for (const Standing& standing : overview.standings) {
        const Student& student = *standing.student;
        if (student.roster_row && standing.mark.score &&
            (student.handed_in() || !student.awards.empty())) {
            marks[*student.roster_row] = scale * *standing.mark.score;
        }
    }
    return roster.filled(column, marks);
}

}  // namespace strand::classroom
