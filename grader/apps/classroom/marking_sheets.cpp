#include "grader/apps/classroom/marking_sheets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

constexpr std::string_view unmarked_header = "id,name,sheet,unmarked\n";
/// The sheet of a course that has a rubric and names no assistants.
const std::vector<std::string> nameless_staff = {"staff"};

/// An assistant's later sheets are NAME.2.csv, NAME.3.csv and so on.
fs::path sheet_name(const std::string& assistant, int number) {
    return number == 1 ? assistant + ".csv" : fmt::format("{}.{}.csv", assistant, number);
}

bool is_sheet_of(const std::string& assistant, const fs::path& file) {
    const fs::path stem = file.stem();
    return stem == assistant || (stem.stem() == assistant && stem.has_extension() &&
                                 is_digits(stem.extension().string().substr(1)));
}

std::string sheet_header(const Terms& terms) {
    // Without the byte-order mark, Excel garbles the names.
    std::string header = "\xef\xbb\xbfid,name";
    for (const RubricItem& item : terms.rubric) {
        header += "," + csv_text(heading_of(item));
    }
    return header + (terms.rubric.empty() ? ",points,reason\n" : ",reason\n");
}

/// One row for a group, unless a student has its name as an id.
std::string sheet_rows(ClassList& list, const std::vector<Student*>& members, const Terms& terms) {
    const std::string blanks(std::max<std::size_t>(terms.rubric.size(), 1) + 1, ',');
    const std::string& group = members.front()->hand_in.group;
    std::string rows;
    std::vector<std::string> names;
    for (const Student* member : members) {
        rows += fmt::format("{},{}{}\n", csv_text(member->id()), csv_text(member->name()), blanks);
        names.emplace_back(trim(fmt::format("{} {}", member->id(), member->name())));
    }
    return members.size() > 1 && list.members(group) == members
               ? fmt::format("{},{}{}\n", csv_text(group),
                             csv_text(fmt::to_string(fmt::join(names, "; "))), blanks)
               : rows;
}

class Shares {
public:
    Shares(ClassList& list, const Terms& terms, const fs::path& folder)
        : list_(list),
          terms_(terms),
          folder_(folder),
          assistants_(terms.assistants.empty() && !terms.rubric.empty() ? nameless_staff
                                                                        : terms.assistants),
          loads_(assistants_.size()) {
        for (const Award& row : read_awards(folder, terms.rubric)) {
            for (std::size_t i = 0; i < assistants_.size(); ++i) {
                loads_[i] += is_sheet_of(assistants_[i], row.file) ? 1 : 0;
            }
            // An appeal in another file makes nobody responsible for the write-up.
            if (!row.points && !row.mark) {
                for (const Student* student : list.members(row.id)) {
                    sheets_.emplace(student, row.file.filename());
                }
            }
        }
    }

    /// The sheet that lists this student. Empty if the course hands out none.
    std::string sheet_of(Student& student) {
        if (!sheets_.contains(&student) && !assistants_.empty()) {
            const auto least = std::ranges::min_element(loads_);
            ++*least;
            const std::string& assistant = assistants_[least - loads_.begin()];
            int number = 1;
            while (fs::exists(folder_ / sheet_name(assistant, number))) {
                ++number;
            }
            const fs::path name = sheet_name(assistant, number);
            std::vector<Student*> members = list_.partners(student);
            std::erase_if(members,
                          [&](Student* one) { return !sheets_.emplace(one, name).second; });
            new_sheets_.try_emplace(name, sheet_header(terms_)).first->second +=
                sheet_rows(list_, members, terms_);
        }
        return sheets_[&student];
    }

    [[nodiscard]] const FileSet& new_sheets() const { return new_sheets_; }

private:
    ClassList& list_;
    const Terms& terms_;
    fs::path folder_;
    const std::vector<std::string>& assistants_;
    std::vector<std::size_t> loads_;
    std::map<const Student*, fs::path> sheets_;
    FileSet new_sheets_;
};

}  // namespace

std::string write_marking_sheets(ClassList& list, const Terms& terms, const GradingFolder& folder) {
    const fs::path file = folder.root() / "unmarked.csv";
    if (terms.writeup_points == 0) {
        if (fs::exists(file) && read_file(file).starts_with(unmarked_header)) {
            fs::remove(file);
        }
        return "";
    }
    Shares shares(list, terms, folder.points());
    std::string unmarked(unmarked_header);
    std::map<std::string, int> counts;
    std::size_t all = 0;
    for (Student& student : list.students) {
        if (const std::vector<std::string> items = unmarked_items(student.awards, terms);
            student.handed_in() && !items.empty()) {
            const std::string sheet = shares.sheet_of(student);
            unmarked +=
                fmt::format("{},{},{},{}\n", csv_text(student.id()), csv_text(student.name()),
                            csv_text(sheet), csv_text(fmt::to_string(fmt::join(items, "; "))));
            ++counts[sheet];
            ++all;
        }
    }
    write_files(shares.new_sheets(), folder.points());
    update_file(file, unmarked);

    std::string where;
    for (const auto& [sheet, count] : counts) {
        where += sheet.empty() ? ""
                               : fmt::format(", {} on points/{}{}", count, printable(sheet),
                                             shares.new_sheets().contains(sheet) ? " (new)" : "");
    }
    return all == 0 ? ""
                    : fmt::format("Unmarked: {}{}. unmarked.csv lists them.\n",
                                  counted(all, "write-up"), where);
}

}  // namespace strand::classroom
