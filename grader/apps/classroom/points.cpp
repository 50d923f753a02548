// Reads the files in `points/`, and finds whom each row is about.
#include "grader/apps/classroom/points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/apps/classroom/class_list.hpp"
#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/encoding.hpp"
#include "grader/support/files.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

constexpr std::string_view before_maximum = "(of ";

bool names_maximum(const Cell& heading) {
    return lower_case(heading.text).find(before_maximum) != std::string::npos;
}

/// The maximum in a heading is a reminder. The rubric's counts.
bool heads_item(const Cell& heading, const RubricItem& item) {
    const std::string text = lower_case(plain_text(heading.text));
    return trim(std::string_view(text).substr(0, text.rfind(before_maximum))) ==
           lower_case(item.name);
}

std::map<std::string, std::size_t> item_columns(const Sheet& sheet,
                                                const std::vector<RubricItem>& rubric) {
    const Row& header = sheet.header();
    std::map<std::string, std::size_t> columns;
    for (std::size_t index = 0; index < header.cells.size(); ++index) {
        const Cell& heading = header.cells[index];
        const auto item = std::ranges::find_if(
            rubric, [&](const RubricItem& one) { return heads_item(heading, one); });
        if (item == rubric.end() && names_maximum(heading)) {
            sheet.refuse(header, fmt::format("'{}' is no item of the rubric in course.toml, so its "
                                             "points would not count. Rename or remove the column",
                                             printable(heading.text)));
        }
        if (item != rubric.end() && !columns.emplace(item->name, index).second) {
            sheet.refuse(header, fmt::format("two columns are named '{}'. Keep one of them",
                                             printable(item->name)));
        }
    }
    return columns;
}

void read_award_file(const fs::path& file, const std::vector<RubricItem>& rubric,
                     std::vector<Award>& awards) {
    const auto is_item = [&](const Cell& cell) {
        return names_maximum(cell) || std::ranges::any_of(rubric, [&](const RubricItem& item) {
                   return heads_item(cell, item);
               });
    };
    const Sheet sheet(
        file,
        [&](const Row& row) {
            return row.column(id_headings) &&
                   (row.column({"points", "mark"}) || std::ranges::any_of(row.cells, is_item));
        },
        "'id', 'points' and 'reason'");
    const Row& header = sheet.header();
    const auto id = header.column(id_headings);
    const auto points = header.column({"points"});
    const auto mark = header.column({"mark"});
    const auto reason = header.column({"reason", "comment", "comments"});
    const std::map<std::string, std::size_t> items = item_columns(sheet, rubric);
    if (!reason && (points || mark)) {
        sheet.refuse(header, "there is no column 'reason'. Add one: students are shown it");
    }
    for (const Row& row : sheet.rows()) {
        Award award = {
            plain_text(row.id_at(id)), file,          row.line, sheet.number(row, points),
            sheet.number(row, mark),   row.at(reason)};
        for (const auto& [name, column] : items) {
            if (const std::optional<double> given = sheet.number(row, column)) {
                award.items[name] = *given;
            }
        }
        awards.push_back(std::move(award));
    }
}

std::string place_of(const Award& award) {
    return fmt::format("{}:{}", award.file.string(), award.line);
}

void give_award(const Award& award, Student& student) {
    for (const Award& earlier : student.awards) {
        if (earlier.mark && award.mark) {
            throw InputError(fmt::format("{}: this student's mark is also set at {}. Keep one.",
                                         place_of(award), place_of(earlier)));
        }
        if (award.points && earlier.points == award.points && earlier.reason == award.reason) {
            student.flags.emplace_back("The same points were given twice, for one reason.",
                                       FlagKind::points);
        }
    }
    student.awards.push_back(award);
}

}  // namespace

std::string heading_of(const RubricItem& item) {
    return fmt::format("{} {}{:g})", item.name, before_maximum, item.points);
}

std::vector<Award> read_awards(const fs::path& folder, const std::vector<RubricItem>& rubric) {
    std::vector<Award> awards;
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
        // Excel keeps ~$NAME beside a file that is open.
        if (is_litter(file) || file.filename().string().starts_with("~$")) {
            continue;
        }
        if (lower_case(file.extension().string()) != ".csv") {
            throw InputError(
                fmt::format("{} is not a .csv file, so its points would not count. "
                            "Save it as one, or move it elsewhere.",
                            file.string()));
        }
        read_award_file(file, rubric, awards);
    }
    return awards;
}

void give_awards(const std::vector<Award>& awards, ClassList& list) {
    for (const Award& award : awards) {
        if (award.is_blank()) {
            continue;
        }
        const std::vector<Student*> members = list.members(award.id);
        if (members.empty()) {
            throw InputError(fmt::format("{}: no student has the id '{}'. Use one from grades.csv.",
                                         place_of(award), printable(award.id)));
        }
        for (Student* const student : members) {
            give_award(award, *student);
        }
    }
    for (Student& student : list.students) {
        if (student.awards.empty() && !student.hand_in.group.empty() &&
            std::ranges::any_of(list.partners(student),
                                [](const Student* one) { return !one->awards.empty(); })) {
            student.flags.emplace_back(
                "Another member of the group has points, and this one has none. A row counts for "
                "all of them if it has the group's name as its id.",
                FlagKind::points);
        }
    }
}

}  // namespace strand::classroom
