#include "grader/apps/classroom/graded.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "grader/apps/classroom/ledger.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

void read_grade_rows(const fs::path& file, Graded& graded) {
    const Sheet sheet(
        file,
        [](const Row& row) {
            return row.column({"id"}) && row.column({"score"}) && row.column({"maxscore"});
        },
        "'id', 'score' and 'max_score'");
    std::map<std::string, std::optional<std::size_t>> columns;
    for (const char* name : {"id", "name", "score", "maxscore", "weighted", "status", "late"}) {
        columns[name] = sheet.header().column({name});
    }
    std::map<std::string, std::size_t> lines;
    for (const Row& row : sheet.rows()) {
        GradedRow entry = {.id = plain_text(row.id_at(columns["id"])),
                           .name = plain_text(row.at(columns["name"])),
                           .identities = {},
                           .score = sheet.number(row, columns["score"]),
                           .weighted = sheet.number(row, columns["weighted"]),
                           .is_missing = row.at(columns["status"]) == "missing",
                           .is_late = !row.at(columns["late"]).empty()};
        const double maximum = sheet.number(row, columns["maxscore"]).value_or(0);
        if (maximum <= 0) {
            sheet.refuse(row, "there is no max_score, as after --practice. Leave this folder out");
        }
        if (entry.id.empty() || !lines.emplace(entry.id, row.line).second ||
            (!graded.rows.empty() && maximum != graded.maximum) || entry.score.value_or(0) < 0) {
            sheet.refuse(row, "this is no row that Strand wrote. Run `strand grade` again");
        }
        graded.maximum = maximum;
        graded.rows.push_back(std::move(entry));
    }
    if (graded.rows.empty()) {
        sheet.refuse(sheet.header(), "there are no students. Leave this folder out");
    }
}

void take_identities(const Ledger& ledger, Graded& graded) {
    for (GradedRow& row : graded.rows) {
        const Entry* const entry = ledger.find(row.id);
        row.identities = entry != nullptr ? entry->identities : std::vector{row.id};
        // Two folders' names may differ in their case alone.
        std::ranges::replace(row.identities, lower_case(row.id), row.id);
    }
}

/// In a folder of the first release, only the filled gradebook has the logins and addresses.
void take_identities(const fs::path& gradebook, Graded& graded) {
    std::map<std::string, std::vector<std::string>> known;
    if (fs::exists(gradebook)) {
        const Roster roster(gradebook);
        for (const Enrolment& student : roster.students()) {
            known[student.id] = identities_on(roster, student);
        }
    }
    for (GradedRow& row : graded.rows) {
        row.identities = known.contains(row.id) ? known.at(row.id) : std::vector{row.id};
    }
}

/// Canvas writes EX in the place of a mark.
void find_excused(const fs::path& gradebook, Graded& graded) {
    if (!fs::exists(gradebook) || Roster(gradebook).platform() != Platform::canvas) {
        return;
    }
    const Sheet sheet(
        gradebook, [](const Row& row) { return row.column({"id"}).has_value(); }, "'ID'");
    std::set<std::string> excused;
    for (const Row& row : sheet.rows()) {
        if (std::ranges::any_of(row.cells,
                                [](auto& cell) { return lower_case(cell.text) == "ex"; })) {
            excused.insert(row.id_at(sheet.header().column({"id"})));
        }
    }
    for (GradedRow& row : graded.rows) {
        row.is_excused = excused.contains(row.id);
    }
}

}  // namespace

std::optional<double> Graded::weight() const {
    // `weighted` has two decimals, so this is the roundest weight that gives every row's.
    const auto best = std::ranges::max_element(rows, {}, &GradedRow::score);
    const double score = best->score.value_or(0);
    if (!best->weighted || score == 0) {
        return std::nullopt;
    }
    const double estimate = best->weighted.value_or(0) * maximum / score;
    for (const double scale : {1.0, 10.0, 100.0, 1000.0}) {
        const double rounded = std::round(estimate * scale) / scale;
        if (std::ranges::all_of(rows, [&](const GradedRow& row) {
                return !row.score ||
                       format_marks(rounded * *row.score / maximum) == format_marks(row.weighted);
            })) {
            return rounded;
        }
    }
    return estimate;
}

Graded read_graded(const fs::path& folder) {
    const GradingFolder grading(folder);
    if (!fs::exists(folder / "grading.toml") || !fs::exists(grading.grades())) {
        throw InputError(fmt::format(
            "{} lacks grading.toml or grades.csv. Name a folder that `strand grade --out` has "
            "finished.",
            folder.string()));
    }
    Graded graded = {folder, grading.assignment()};
    read_grade_rows(folder / "grades.csv", graded);
    if (fs::exists(grading.ledger())) {
        take_identities(Ledger(grading), graded);
    } else {
        take_identities(grading.gradebook(), graded);
    }
    find_excused(grading.gradebook(), graded);
    return graded;
}

std::vector<std::string> identities_on(const Roster& roster, const Enrolment& student) {
    std::vector<std::string> identities = student.aliases;
    if (roster.platform() != Platform::moodle) {
        identities.insert(identities.begin(), student.id);
    }
    std::erase(identities, "");
    return identities;
}

}  // namespace strand::classroom
