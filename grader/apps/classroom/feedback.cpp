#include "grader/apps/classroom/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/core/report/html.hpp"
#include "grader/core/report/json.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/support/archive/archive.hpp"
#include "grader/support/sha256.hpp"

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
    const auto upload = std::ranges::max_element(pieces, {}, [&](const Piece& piece) {
        return std::tuple(!piece.upload.empty(), piece.owner == student.id(), is_zip(piece),
                          is_source(piece.name));
    });
    if (upload == pieces.end() || upload->upload.empty()) {
        return false;
    }
    const std::string original = upload->source.filename();
    const bool is_anonymous = original.starts_with("anon_") || original.starts_with("LATE_anon_");
    const std::string name =
        folder / fmt::format("{}_{}_{}_report", is_anonymous ? "anon" : "student", upload->owner,
                             upload->upload);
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

/// Canvas and Moodle show one file to a whole group. Once two members' reports differ, it holds
/// only what they have in common, so that nobody sees another's points.
Report for_whole_group(const std::string& group, Report report, const fs::path& folder) {
    const fs::path first = folder.parent_path() / ("group-" + sha256(group));
    const std::string text = to_json_text(report);
    if (!fs::exists(first)) {
        write_file(first, text);
    } else if (read_file(first) != text) {
        write_file(first, "");
        const Marks automatic = report.automatic.value_or(Marks{report.score, report.max_score});
        report.score = automatic.score;
        report.max_score = automatic.max_score;
        report.notes = {"This is the group's automatic mark. Your own mark is in the gradebook."};
    }
    return report;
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
    const HandIn& hand_in = student.hand_in;
    std::string shown = page;
    report.flags.clear();
    if (!hand_in.group.empty() && (platform == Platform::canvas || hand_in.moodle_group)) {
        report = for_whole_group(hand_in.group, std::move(report), folder);
        shown = to_html(report, render("<p>{{group}}</p>\n", {{"group", hand_in.group}}));
    }
    if (platform == Platform::canvas) {
        return add_canvas_feedback(student, report, shown, folder);
    }
    // Moodle reads the number after the first underscore, and keeps what follows the fourth. For
    // group work that number must be the group's, and the default group has none.
    const std::string number = hand_in.moodle_group.value_or(student.id());
    if (number.empty()) {
        return false;
    }
    write_file(folder / (platform == Platform::moodle
                             ? "student_" + number + "_assignsubmission_file_report.html"
                             : number + ".html"),
               shown);
    return true;
}

}  // namespace strand::classroom
