#include "grader/apps/classroom/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/core/report/html.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/support/archive/archive.hpp"

namespace strand::classroom {
namespace {

bool is_zip(const Piece& piece) {
    return lower_case(piece.name.extension().string()) == ".zip";
}

/// Canvas takes a file only under the numbers of a student and of one of their uploads, and shows
/// it under that upload's name. So the report must be the kind of file that the name promises.
bool add_canvas_feedback(const Student& student, const Report& report, const std::string& page,
                         const fs::path& folder) {
    const std::vector<Piece>& pieces = student.hand_in.pieces;
    const auto upload = std::ranges::max_element(pieces, {}, [](const Piece& piece) {
        return std::tuple(!piece.attachment.empty(), is_zip(piece), is_source(piece.name));
    });
    if (upload == pieces.end() || upload->attachment.empty()) {
        return false;
    }
    const std::string original = upload->source.filename();
    const bool is_anonymous = original.starts_with("anon_") || original.starts_with("LATE_anon_");
    const std::string name =
        folder / fmt::format("{}_{}_{}_report", is_anonymous ? "anon" : "student", student.id(),
                             upload->attachment);
    if (has_archive_name(upload->name)) {
        const TemporaryDirectory contents(folder.parent_path());
        write_file(contents.path() / "report.html", page);
        pack_archive(contents.path(), name + (is_zip(*upload) ? ".zip" : ".tar.gz"));
    } else {
        Descriptor file = open_file(name + ".txt", O_WRONLY | O_CREAT | O_TRUNC);
        const Terminal text(file.get());
        text.print_correctness(report);
        text.print_conclusion(report);
        checked(::close(file.release()), "write " + name);
    }
    return true;
}

}  // namespace

std::string student_page(const Student& student, const Mark& mark, Report report) {
    report.flags.clear();
    const bool has_name = !student.name().empty() && student.name() != student.id();
    Markup preface = render("<p>{{#name}}{{.}} ({{id}}){{/name}}{{^name}}{{id}}{{/name}}</p>\n",
                            {{"name", has_name ? student.name() : ""}, {"id", student.id()}});
    if (!student.awards.empty() || mark.late_percent > 0) {
        preface += html_table({{"automatic", "from the staff", "taken off for lateness", "in all"},
                               {format_marks(mark.automatic), format_marks(mark.points),
                                format_marks(mark.late_percent) + " %", format_marks(mark.score)}});
    }
    return to_html(report, preface);
}

bool add_feedback(Platform platform, const Student& student, Report report, const std::string& page,
                  const fs::path& folder) {
    if (platform == Platform::canvas) {
        report.flags.clear();
        return add_canvas_feedback(student, report, page, folder);
    }
    // Moodle reads the number after the first underscore, and keeps what follows the fourth.
    write_file(folder / (platform == Platform::moodle
                             ? "student_" + student.id() + "_assignsubmission_file_report.html"
                             : student.id() + ".html"),
               page);
    return true;
}

}  // namespace strand::classroom
