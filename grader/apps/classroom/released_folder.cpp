#include "grader/apps/classroom/released_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/apps/classroom/sheet.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/sha256.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

/// Undoes what kept a cell from being taken for a formula.
std::string unguarded(const std::string& cell) {
    return cell.starts_with('\'') && cell.find_first_of("=+-@") == 1 ? cell.substr(1) : cell;
}

/// A hash of what a student's report has unchanged from the result that it was made of.
std::string findings_of(const Report& report) {
    std::string text = report.provenance.seed + report.provenance.compiler;
    for (const StageResult& stage : report.stages) {
        text += fmt::format("\n{} {} {}", stage.name, stage.score, stage.max_score);
    }
    for (const CaseResult& result : report.cases) {
        text += fmt::format("\n{} {}", result.name, name_of(result.verdict));
    }
    for (const Timing& timing : report.timings) {
        text += fmt::format("\n{} {} {}", timing.name, timing.ratio, timing.score);
    }
    return sha256(text);
}

/// A stored result with a closed mark.
struct KeptResult {
    std::string key;
    std::string findings;
    double score = 0;
    double max_score = 0;
    bool is_timed = false;
    bool has_seed = false;  ///< That of a practice run has none.
    fs::file_time_type made;
};

std::multimap<std::string, KeptResult> results_by_solution(const GradingFolder& folder) {
    std::multimap<std::string, KeptResult> results;
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(folder.results(), absent)) {
        const std::optional<Report> report = folder.result(file.stem());
        if (report && report->score) {
            double correctness = 0;
            for (const StageResult& stage : report->stages) {
                correctness += stage.max_score;
            }
            results.emplace(
                report->provenance.sha256,
                KeptResult{file.stem(), findings_of(*report), *report->score, report->max_score,
                           report->max_score > correctness + 1e-6, !report->provenance.seed.empty(),
                           fs::last_write_time(file)});
        }
    }
    return results;
}

std::optional<Report> report_in(const fs::path& home) {
    const fs::path file = home / "report.json";
    return fs::exists(file) ? report_from_json(read_file(file), file.string()) : std::nullopt;
}

/// One solution may have several results: of other runs, and of `--only`. The student's report
/// tells which was returned, or failing that the automatic mark.
const KeptResult* returned_result(const Entry& entry, const GradingFolder& folder,
                                  const std::multimap<std::string, KeptResult>& results) {
    const std::optional<Report> report = report_in(folder.students() / entry.id);
    const std::string findings = report ? findings_of(*report) : "";
    const auto fit = [&](const KeptResult& one) {
        return std::tuple(one.findings == findings, one.score == entry.automatic,
                          one.max_score <= entry.maximum, one.has_seed, one.made);
    };
    const KeptResult* best = nullptr;
    for (auto [one, end] = results.equal_range(entry.sha256); one != end; ++one) {
        const KeptResult& candidate = one->second;
        if ((candidate.findings == findings || candidate.score == entry.automatic) &&
            (best == nullptr || fit(candidate) > fit(*best))) {
            best = &candidate;
        }
    }
    return best;
}

std::vector<Entry> entries_in_grades(const fs::path& file) {
    const Sheet grades(
        file, [](const Row& row) { return row.column({"id"}) && row.column({"sha256"}); },
        "'id' and 'sha256', as `strand grade` wrote it");
    const auto column = [&](std::string_view name) {
        return grades.header().column({heading_key(name)});
    };
    std::vector<Entry> entries;
    for (const Row& row : grades.rows()) {
        const auto text = [&](std::string_view name) { return row.at(column(name)); };
        const auto number = [&](std::string_view name) { return grades.number(row, column(name)); };
        // Any other row is one that somebody added in a spreadsheet.
        for (const Status status :
             {Status::graded, Status::missing, Status::unclear, Status::refused, Status::pending}) {
            if (name_of(status) != text("status")) {
                continue;
            }
            entries.push_back(
                {.id = unguarded(row.id_at(column("id"))),
                 .name = unguarded(text("name")),
                 .status = status,
                 .problem = status == Status::graded ? "" : text("flags"),
                 .sha256 = text("sha256"),
                 .lateness = {.delay = text("late"),
                              .percent = number("late_percent").value_or(0),
                              .days_spent = static_cast<int>(number("late_days").value_or(0))},
                 .automatic = number("automatic"),
                 .points = number("points").value_or(0),
                 .score = number("score"),
                 .maximum = number("max_score").value_or(0)});
        }
    }
    return entries;
}

Lateness lateness_in(const Report& report) {
    constexpr std::string_view opening = "Handed in ";
    constexpr std::string_view middle = " late, which costs ";
    for (const std::string& note : report.notes) {
        if (const std::size_t end = note.find(middle);
            note.starts_with(opening) && end < note.size()) {
            const std::string cost = note.substr(end + middle.size());
            return {.delay = note.substr(opening.size(), end - opening.size()),
                    .percent = parse_number<double>(cost.substr(0, cost.find(" %"))).value_or(0)};
        }
    }
    return {};
}

/// For those whom grades.csv lacks, since it was moved away or edited.
void add_entries_of_reports(const GradingFolder& folder, std::vector<Entry>& entries) {
    std::error_code absent;
    std::set<fs::path> homes(fs::directory_iterator(folder.students(), absent), {});
    for (const Entry& entry : entries) {
        homes.erase(folder.students() / entry.id);
    }
    for (const fs::path& home : homes) {
        if (const auto report = report_in(home); report && !report->provenance.sha256.empty()) {
            entries.push_back({.id = home.filename(),
                               .status = Status::graded,
                               .sha256 = report->provenance.sha256,
                               .lateness = lateness_in(*report),
                               .score = report->score,
                               .maximum = report->max_score});
        }
    }
}

}  // namespace

ReleasedFolder::ReleasedFolder(const GradingFolder& folder) : folder_(folder) {
    if (fs::exists(folder.grades())) {
        returned_ = entries_in_grades(folder.grades());
    }
    // In a later folder, reports without grades.csv are those of a run that was killed.
    if (!fs::exists(folder.options())) {
        add_entries_of_reports(folder, returned_);
    }
}

bool ReleasedFolder::was_practice() const {
    return !returned_.empty() &&
           std::ranges::all_of(returned_, [](const Entry& entry) { return entry.maximum == 0; });
}

bool ReleasedFolder::was_untimed() const {
    if (returned_.empty() || was_practice()) {
        return false;
    }
    const std::multimap<std::string, KeptResult> results = results_by_solution(folder_);
    for (const Entry& entry : returned_) {
        if (const KeptResult* result = returned_result(entry, folder_, results)) {
            return !result->is_timed;
        }
    }
    return false;
}

Ledger::Contents ReleasedFolder::ledger() const {
    Ledger::Contents contents;
    if (returned_.empty() || was_practice()) {
        return contents;
    }
    const std::multimap<std::string, KeptResult> results = results_by_solution(folder_);
    std::map<std::string, std::string> shared;
    contents.entries = returned_;
    for (Entry& entry : contents.entries) {
        const KeptResult* const result =
            entry.status == Status::graded ? returned_result(entry, folder_, results) : nullptr;
        if (result == nullptr) {
            continue;
        }
        entry.result_key = result->key;
        contents.automatic_maximum = result->max_score;
        const auto [first, is_first] = shared.try_emplace(entry.sha256, result->key);
        if (is_first || first->second != result->key) {
            contents.results.push_back({entry.sha256, is_first ? "" : entry.id, result->key, ""});
        }
    }
    return contents;
}

}  // namespace strand::classroom
