#include "grader/apps/classroom/points.hpp"

#include <fmt/format.h>

#include <set>

#include "grader/apps/classroom/file_names.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/files.hpp"

namespace strand::classroom {
namespace {

void read_award_file(const fs::path& file, std::vector<Award>& awards) {
    const Sheet sheet(
        file,
        [](const Row& row) { return row.column(id_headings) && row.column({"points", "mark"}); },
        "'id', 'points' and 'reason'");
    const Row& header = sheet.header();
    const auto id = header.column(id_headings);
    const auto points = header.column({"points"});
    const auto mark = header.column({"mark"});
    const auto reason = header.column({"reason", "comment", "comments"});
    if (!reason) {
        sheet.refuse(header, "there is no column 'reason'. Add one: students are shown it");
    }
    for (const Row& row : sheet.rows()) {
        // A list of the whole class may be filled in bit by bit.
        if (row.at(points).empty() && row.at(mark).empty() && row.at(reason).empty()) {
            continue;
        }
        awards.push_back({.id = as_utf8(row.id_at(id)),
                          .place = fmt::format("{}:{}", file.string(), row.line),
                          .points = sheet.number(row, points).value_or(0),
                          .mark = sheet.number(row, mark),
                          .reason = as_utf8(row.at(reason))});
    }
}

}  // namespace

std::vector<Award> read_awards(const fs::path& folder) {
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
        read_award_file(file, awards);
    }
    return awards;
}

}  // namespace strand::classroom
