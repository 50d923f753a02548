#include "grader/apps/classroom/released_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/core/report/json.hpp"
#include "grader/support/sha256.hpp"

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

/// One solution may have several results: of other runs, and of `--only`. The student's report
/// tells which was returned, or failing that the automatic mark.
const KeptResult* returned_result(const Entry& entry, const GradingFolder& folder,
                                  const std::multimap<std::string, KeptResult>& results) {
    const fs::path file = folder.students() / entry.id / "report.json";
    const std::optional<Report> report =
        fs::exists(file) ? report_from_json(read_file(file), file.string()) : std::nullopt;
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

}  // namespace

ReleasedFolder::ReleasedFolder(const GradingFolder& folder) : folder_(folder) {
    if (fs::exists(folder.grades())) {
        grades_.emplace(
            folder.grades(),
            [](const Row& row) { return row.column({"id"}) && row.column({"sha256"}); },
            "'id' and 'sha256', as `strand grade` wrote it");
    }
}

std::optional<std::size_t> ReleasedFolder::column(std::string_view name) const {
    return grades_ ? grades_->header().column({heading_key(name)}) : std::nullopt;
}

bool ReleasedFolder::was_practice() const {
    return grades_ && !grades_->rows().empty() &&
           grades_->rows().front().at(column("max_score")).empty();
}

bool ReleasedFolder::was_untimed() const {
    if (!grades_ || was_practice()) {
        return false;
    }
    const std::multimap<std::string, KeptResult> results = results_by_solution(folder_);
    for (const Row& row : grades_->rows()) {
        if (const KeptResult* result = returned_result(entry_in(row), folder_, results)) {
            return !result->is_timed;
        }
    }
    return false;
}

Entry ReleasedFolder::entry_in(const Row& row) const {
    const auto text = [&](std::string_view name) { return row.at(column(name)); };
    const auto number = [&](std::string_view name) {
        return grades_ ? grades_->number(row, column(name)) : std::nullopt;
    };
    Entry entry = {.id = unguarded(text("id")),
                   .name = unguarded(text("name")),
                   .status = Status::pending,
                   .sha256 = text("sha256"),
                   .lateness = {.delay = text("late"),
                                .percent = number("late_percent").value_or(0),
                                .days_spent = static_cast<int>(number("late_days").value_or(0))},
                   .automatic = number("automatic"),
                   .points = number("points").value_or(0),
                   .score = number("score"),
                   .maximum = number("max_score").value_or(0)};
    for (const Status status :
         {Status::graded, Status::missing, Status::unclear, Status::refused}) {
        entry.status = name_of(status) == text("status") ? status : entry.status;
    }
    entry.problem = entry.status == Status::graded ? "" : text("flags");
    return entry;
}

Ledger::Contents ReleasedFolder::ledger() const {
    Ledger::Contents contents;
    if (!grades_ || was_practice()) {
        return contents;
    }
    const std::multimap<std::string, KeptResult> results = results_by_solution(folder_);
    std::map<std::string, std::string> shared;
    for (const Row& row : grades_->rows()) {
        Entry& entry = contents.entries.emplace_back(entry_in(row));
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
