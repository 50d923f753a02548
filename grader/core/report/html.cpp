#include "grader/core/report/html.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "grader/core/report/page/report.html.hpp"
#include "grader/core/report/plots.hpp"
#include "grader/core/report/released_keys.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

/// A longer table would push the next workload's charts out of sight.
constexpr std::size_t most_open_rows = 12;
/// Less than this is left over from rounding.
constexpr double least_marks = 1e-6;

/// The parts that have marks. The automatic marks that belong to no stage are those for speed.
std::vector<StageResult> marked_parts(const Report& report) {
    StageResult speed = {speed_stage, "Speed", 0,
                         report.automatic ? report.automatic->max_score : report.max_score};
    for (const StageResult& stage : report.stages) {
        speed.max_score -= stage.max_score;
    }
    for (const Timing& timing : report.timings) {
        speed.score += timing.score;
    }
    std::vector<StageResult> parts = report.stages;
    parts.push_back(speed);
    std::erase_if(parts, [](const StageResult& part) { return part.max_score < least_marks; });
    return parts;
}

/// A strip with a piece for each stage, as wide as its marks and as full as those earned.
std::vector<Fields> meter(const Report& report) {
    std::vector<Fields> pieces;
    for (const StageResult& part : marked_parts(report)) {
        pieces.push_back({{"width", fmt::format("{:g}", part.max_score)},
                          {"share", fmt::format("{:.1f}", 100 * part.score / part.max_score)},
                          {"title", part.title + ": " + marks_out_of(part.score, part.max_score)}});
    }
    return pieces;
}

std::string tally(const Report& report) {
    const auto passed = std::ranges::count(report.cases, Verdict::pass, &CaseResult::verdict);
    const auto skipped = std::ranges::count_if(report.cases, [](const CaseResult& result) {
        return result.verdict == Verdict::skipped || result.stage == checks_stage;
    });
    const auto failed = std::ssize(report.cases) - passed - skipped;
    std::string text;
    // Of a benchmark's runs, only the failures are cases.
    if (passed > 0 || (report.benchmarks.empty() && !report.cases.empty())) {
        text = counted(passed, "case") + " passed" +
               (failed > 0 ? ", " + with_commas(failed) + " did not" : "") +
               (skipped > 0 ? ", " + with_commas(skipped) + " not run" : "") + ". ";
    }
    if (!report.benchmarks.empty()) {
        text += counted(report.benchmarks.size(), "measurement") + ", on which no marks depend.";
    }
    return text;
}

/// With the rows for speed and leaks, the column of marks adds up to the automatic score.
Table marks_table(const Report& report) {
    if (report.stages.empty()) {
        return {};
    }
    Table table = stage_table(report);
    double earned = 0;
    for (const StageResult& part : marked_parts(report)) {
        earned += part.score;
        if (part.name == speed_stage) {
            table.push_back({part.title, report.timings.empty() ? "not timed" : "", "",
                             marks_out_of(part.score, part.max_score)});
        }
    }
    const std::optional<double> score = report.automatic ? report.automatic->score : report.score;
    if (const Verdict leak = report.verdict_of(leak_stage); is_failure(leak) && score) {
        table.push_back({"Device memory not freed", std::string(name_of(leak)), "",
                         fmt::format("-{:.2g}", std::abs(earned - *score))});
    }
    return table;
}

std::vector<Fields> failures_of(const Report& report) {
    std::vector<Fields> failures;
    // Every case of a stage reaches the same TODO.
    std::set<std::string> todos;
    for (const CaseResult& result : report.cases) {
        const bool is_todo = result.verdict == Verdict::not_implemented;
        if (is_failure(result.verdict) && (!is_todo || todos.insert(result.message).second)) {
            const Example example = result.example.value_or(Example());
            failures.push_back({{"is_first", failures.empty()},
                                {"name", result.name},
                                {"tone", tone_of(result.verdict)},
                                {"badge", html_badge(name_of(result.verdict), result.verdict)},
                                {"about", html_prose(is_todo ? "" : result.about)},
                                {"is_build", result.verdict == Verdict::compile_error},
                                {"message", result.message},
                                {"printed", result.printed},
                                {"input", example.input},
                                {"news", result.news_of_example()},
                                {"replay", example.replay}});
        }
    }
    return failures;
}

std::vector<Fields> workloads_of(const Report& report) {
    std::vector<Fields> workloads;
    for (const auto& rows : grouped_by(report.benchmarks, &Measurement::name)) {
        const Markup tables = html_table(without_workload(benchmark_table(rows))) +
                              html_table(without_workload(transfer_table(report, rows)));
        const Markup charts =
            draw(plot_speedup(report, rows)) + draw(plot_time_by_workers(report, rows)) +
            draw(plot_traffic(report, rows)) + draw(plot_time_by_size(report, rows)) +
            draw(plot_rate_by_size(report, rows)) + draw(plot_times(report, rows)) +
            draw(plot_rates(report, rows)) + draw(plot_bounds(report, rows)) +
            draw(plot_tracks(report, rows));
        workloads.push_back({{"name", rows[0].name},
                             {"about", html_prose(rows[0].about)},
                             {"charts", charts},
                             {"is_long", rows.size() > most_open_rows},
                             {"table", tables}});
    }
    return workloads;
}

Table provenance_table(const Report& report) {
    const Provenance& from = report.provenance;
    Table table = {{"solution", from.solution},
                   {"SHA-256", from.sha256},
                   {"assignment's version", from.version},
                   {"backend", report.backend},
                   {"machine", from.machine},
                   {"compiler", from.compiler},
                   {"isolation", from.isolation},
                   {"Strand", from.strand},
                   {"command", from.command},
                   {"checks", fmt::to_string(fmt::join(from.checks, ", "))}};
    std::erase_if(table, [](const auto& row) { return row[1].empty(); });
    return table;
}

/// The report's own, after those that its timed runs show.
std::vector<Behaviour> all_behaviours(const Report& report) {
    std::vector<Behaviour> all;
    all.reserve(report.timings.size());
    for (const Timing& timing : report.timings) {
        all.push_back({timing.name, timing.workers, thread_seconds(timing)});
    }
    // A workload's last row is its largest, with the most workers.
    for (const auto& rows : grouped_by(report.benchmarks, &Measurement::name)) {
        const auto last = std::ranges::find(rows.rbegin(), rows.rend(), report.provenance.solution,
                                            &Measurement::solution);
        if (last != rows.rend()) {
            all.push_back({last->name, last->workers, thread_seconds(*last)});
        }
    }
    std::erase_if(all, [](const Behaviour& one) { return one.workers < 2; });
    all.insert(all.end(), report.behaviours.begin(), report.behaviours.end());
    return all;
}

Table case_table(const Report& report) {
    Table table = {{"case", "verdict", "stage", "about"}};
    for (const CaseResult& result : report.cases) {
        const bool says_why = result.verdict == Verdict::skipped && !result.message.empty();
        table.push_back({result.name, std::string(name_of(result.verdict)), result.stage,
                         says_why ? result.message : result.about});
    }
    return table;
}

}  // namespace

std::string to_html(const Report& report, const Markup& preface) {
    Markup threads;
    Markup messages;
    for (const Behaviour& behaviour : all_behaviours(report)) {
        threads += draw(plot_threads(behaviour));
        messages += draw(plot_messages(behaviour));
    }
    Markup exhibits;
    for (const Exhibit& profile : report.profiles) {
        exhibits += profile.html;
    }
    const Outlook outlook = report.outlook.value_or(Outlook());
    Markup estimates;
    for (const Estimate& estimate : report.estimates) {
        estimates +=
            draw(plot_parts(estimate, report.target)) + draw(plot_roofline(estimate, outlook));
    }
    // A stored report may have its counts as text alone.
    const bool is_drawn = report.profiles.empty() ? !report.behaviours.empty() : !exhibits.empty();
    const bool is_marked = report.score && report.max_score > 0;
    const Fields fields = {
        {"verdict", std::string(name_of(report.verdict))},
        {"tone", tone_of(report.verdict)},
        {"is_open", !report.score},
        {"marks", is_marked ? marks_out_of(*report.score, report.max_score) : ""},
        {"meter", meter(report)},
        {"tally", tally(report)},
        {"notes",
         html_notes(report.notes) + html_notes(texts_of(report.flags), "open", "Flagged: ")},
        {"failures", failures_of(report)},
        {"warnings", report.warnings},
        {"stages", html_table(marks_table(report))},
        {"timing_charts",
         draw(plot_ratios(report)) + draw(plot_gains(report)) + draw(plot_copies(report))},
        {"timings", html_table(timing_table(report))},
        {"outlook", report.outlook ? estimated_marks(outlook) : ""},
        {"advice", html_prose(outlook.advice)},
        {"estimates", html_table(estimate_table(report))},
        {"shares", html_table(share_table(report))},
        {"estimate_charts", estimates},
        {"workloads", workloads_of(report)},
        {"limits_note", limit_table_note},
        {"limits", html_table(limit_table(report))},
        {"threads", threads},
        {"messages", messages},
        {"counts", is_drawn ? "" : report.counts},
        {"exhibits", exhibits},
        {"provenance", html_table(provenance_table(report))},
        {"cases", html_table(case_table(report))}};
    const std::string& solution = report.provenance.solution;
    return html_page(
        report.title.empty() ? report.assignment : report.title,
        report.assignment + (solution.empty() ? "" : ": " + solution + place_of_run(report)),
        preface + render(embedded::report_html, fields));
}

}  // namespace strand
