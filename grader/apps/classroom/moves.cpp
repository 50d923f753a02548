#include "grader/apps/classroom/moves.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>

#include "grader/apps/classroom/sheet.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/locations.hpp"

namespace strand::classroom {
namespace {

using Sentences = std::vector<std::string>;

void add_if_different(Sentences& why, std::string_view what, double before, double after,
                      std::string_view more = "") {
    if (format_marks(before) != format_marks(after)) {
        why.push_back(
            fmt::format("{}: {} to {}{}.", what, format_marks(before), format_marks(after), more));
    }
}

/// ", as CASE gets VERDICT", for the first failure that bears on `stage`.
std::string failure_in(const Report& report, const std::string& stage) {
    const auto found = std::ranges::find_if(report.cases, [&](const CaseResult& result) {
        return is_failure(result.verdict) &&
               (result.stage == stage || result.stage == build_stage || stage == speed_stage);
    });
    return found == report.cases.end()
               ? ""
               : fmt::format(", as {} gets {}", found->name, name_of(found->verdict));
}

double speed_marks(const Report& report) {
    double marks = 0;
    for (const Timing& timing : report.timings) {
        marks += timing.score;
    }
    return marks;
}

void compare_results(const Report& before, const Report& after, Sentences& why) {
    std::map<std::string, std::pair<double, double>> stages;
    for (const StageResult& stage : before.stages) {
        stages[stage.name].first = stage.score;
    }
    for (const StageResult& stage : after.stages) {
        stages[stage.name].second = stage.score;
    }
    for (const auto& [name, scores] : stages) {
        add_if_different(why, "Stage " + name, scores.first, scores.second,
                         failure_in(after, name));
    }
    add_if_different(why, "Speed", speed_marks(before), speed_marks(after),
                     failure_in(after, speed_stage));
    if (const bool leaks = is_failure(after.verdict_of(leak_stage));
        leaks != is_failure(before.verdict_of(leak_stage))) {
        why.emplace_back(leaks ? "A leak is found." : "No leak is found any more.");
    }
}

std::string explain(const Entry& before, const Entry& after, const GradingFolder& folder) {
    Sentences why;
    if (before.sha256 != after.sha256 && !after.sha256.empty()) {
        why.emplace_back(after.is_replacement ? "The files in replacements/ were graded."
                                              : "The download holds another solution.");
    } else if (before.result_key != after.result_key && !after.result_key.empty()) {
        why.push_back(after.why_checked.empty() ? "The solution was checked." : after.why_checked);
    }
    const std::optional<Report> old_result = folder.result(before.result_key);
    const std::optional<Report> result = folder.result(after.result_key);
    if (old_result && old_result->score && result && result->score) {
        compare_results(*old_result, *result, why);
    }
    const auto is_set = [](const Entry& entry, const std::optional<Report>& own) {
        return entry.automatic && (own ? own->score != entry.automatic : *entry.automatic > 0);
    };
    if (before.automatic != after.automatic && is_set(after, result)) {
        why.push_back(
            fmt::format("The staff set the automatic mark to {}.", format_marks(after.automatic)));
    } else if (before.automatic != after.automatic && is_set(before, old_result)) {
        why.emplace_back("The staff no longer set the automatic mark.");
    }
    add_if_different(why, "The staff's points", before.points, after.points);
    add_if_different(why, "Off for lateness", before.lateness.percent, after.lateness.percent,
                     " %");
    add_if_different(why, "Late days spent", before.lateness.days_spent, after.lateness.days_spent);
    add_if_different(why, "The maximum", before.maximum, after.maximum);
    if (!after.problem.empty() && after.problem != before.problem) {
        why.push_back(after.problem);
    } else if (why.empty() && !before.score) {
        why.emplace_back("What kept the mark open is settled.");
    }
    return fmt::to_string(fmt::join(why, " "));
}

std::string mark_in(const std::optional<Entry>& entry) {
    return !entry ? "" : entry->score ? format_marks(entry->score) : "open";
}

std::string row_of(const Move& move) {
    const Entry who = move.after.value_or(move.before.value_or(Entry()));
    const auto maximum = [](const std::optional<Entry>& entry) {
        return entry ? format_marks(entry->maximum) : "";
    };
    return fmt::format("{},{},{},{},{},{},{}\n", csv_text(who.id), csv_text(who.name),
                       mark_in(move.before), maximum(move.before), mark_in(move.after),
                       maximum(move.after), csv_text(move.why));
}

}  // namespace

std::string Move::line() const {
    return fmt::format("{}: {} to {}. {}", after.value_or(before.value_or(Entry())).id,
                       before ? mark_in(before) : "none", after ? mark_in(after) : "none", why);
}

std::vector<Move> moves_between(const std::vector<Entry>& before, const std::vector<Entry>& after,
                                const GradingFolder& folder) {
    std::map<std::string, const Entry*> former;
    for (const Entry& entry : before) {
        former[as_utf8(entry.id)] = &entry;
    }
    std::vector<Move> moves;
    for (const Entry& entry : after) {
        const auto found = former.extract(as_utf8(entry.id));
        if (found.empty()) {
            moves.push_back({std::nullopt, entry, "The first mark."});
        } else if (const Entry& old = *found.mapped();
                   old.score != entry.score ||
                   format_marks(old.maximum) != format_marks(entry.maximum) ||
                   old.lateness.days_spent != entry.lateness.days_spent) {
            moves.push_back({old, entry, explain(old, entry, folder)});
        }
    }
    for (const auto& [id, entry] : former) {
        moves.push_back({*entry, std::nullopt, "Neither in the download nor on the roster."});
    }
    return moves;
}

std::string moves_table(const std::vector<Move>& moves) {
    std::string table = "id,name,before,max_before,after,max_after,why\n";
    for (const Move& move : moves) {
        table += row_of(move);
    }
    return table;
}

std::string log_rows(const std::vector<Move>& moves) {
    const std::string stamp = fmt::format("{:%FT%TZ},{},", fmt::gmtime(std::time(nullptr)),
                                          csv_text(environment_variable("USER").value_or("")));
    std::string rows;
    for (const Move& move : moves) {
        rows += stamp + row_of(move);
    }
    return rows;
}

}  // namespace strand::classroom
