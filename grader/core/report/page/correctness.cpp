// The sections about verdicts and marks.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/core/report/page/elements.hpp"
#include "grader/core/report/page/sections.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

Marks automatic_marks(const Report& report) {
    return report.automatic.value_or(Marks{report.score, report.max_score});
}

/// The automatic marks that belong to no stage are those for speed.
StageResult speed_result(const Report& report) {
    StageResult speed = {speed_stage, "Speed", 0, automatic_marks(report).max_score};
    for (const StageResult& stage : report.stages) {
        speed.max_score -= stage.max_score;
    }
    for (const Timing& timing : report.timings) {
        speed.score += timing.score;
    }
    return speed;
}

bool has_marks(const StageResult& stage) {
    return stage.max_score > 1e-6;
}

/// A strip with a piece for each stage, as wide as its marks and as full as those earned.
std::string meter(const Report& report) {
    std::vector<StageResult> parts = report.stages;
    parts.push_back(speed_result(report));
    std::string html;
    for (const StageResult& part : parts) {
        if (has_marks(part)) {
            html += fmt::format(R"(<span style="flex:{:g};--share:{:.1f}%" title="{}: {}"></span>)",
                                part.max_score, 100 * part.score / part.max_score,
                                escape_html(part.title), marks_out_of(part.score, part.max_score));
        }
    }
    return html_element("div", html, "meter");
}

std::string tally(const Report& report) {
    const auto passed = std::ranges::count(report.cases, Verdict::pass, &CaseResult::verdict);
    const auto skipped = std::ranges::count(report.cases, Verdict::skipped, &CaseResult::verdict);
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

std::string failure_heading(const CaseResult& result) {
    return html_badge(result.verdict) + " in " + escape_html(result.name);
}

std::string failure_details(const CaseResult& result) {
    // A compiler points at columns.
    const char* const layout = result.stage == build_stage ? "unwrapped" : "";
    std::string html =
        html_paragraph(result.verdict == Verdict::not_implemented ? "" : result.about, "aside") +
        html_block("", result.message, layout) +
        html_block("The solution printed:", result.printed);
    if (const auto& example = result.example) {
        html += html_block("The smallest input found that fails in this way:", example->input) +
                html_block("On that input:", result.news_of_example()) +
                html_block("To run it again:", example->replay);
    }
    return html;
}

}  // namespace

std::string outcome_html(const Report& report) {
    const bool is_marked = report.score && report.max_score > 0;
    std::string html = html_element("strong", name_of(report.verdict));
    if (is_marked) {
        html += html_element("span", marks_out_of(*report.score, report.max_score) + " marks");
    }
    return html_element(
        "div",
        html_element("div", html, "outcome") + (is_marked ? meter(report) : "") +
            html_paragraph(report.score ? ""
                                        : "The mark is open, through no fault of the solution.") +
            html_paragraph(tally(report), "aside"),
        "card " + std::string(tone_of(report.verdict)));
}

std::string stages_html(const Report& report) {
    if (report.stages.empty()) {
        return "";
    }
    // With these two rows, the column of marks adds up to the automatic score.
    Table table = stage_table(report);
    const StageResult speed = speed_result(report);
    if (has_marks(speed)) {
        table.push_back({speed.title, report.timings.empty() ? "not timed" : "", "",
                         marks_out_of(speed.score, speed.max_score)});
    }
    const auto leak = std::ranges::find(report.cases, leak_stage, &CaseResult::stage);
    const std::optional<double> score = automatic_marks(report).score;
    if (leak != report.cases.end() && is_failure(leak->verdict) && score) {
        double penalty = speed.score - *score;
        for (const StageResult& stage : report.stages) {
            penalty += stage.score;
        }
        table.push_back({"Device memory not freed", std::string(name_of(leak->verdict)), "",
                         fmt::format("-{:.2g}", std::abs(penalty))});
    }
    return html_table(table);
}

std::string failures_html(const Report& report) {
    const CaseResult* first = report.first_failure();
    if (first == nullptr) {
        return "";
    }
    std::string html =
        html_element("div", html_element("h3", failure_heading(*first)) + failure_details(*first),
                     "card " + std::string(tone_of(first->verdict)));
    // Every case of a stage reaches the same TODO.
    std::set<std::string> todos;
    for (const CaseResult& result : report.cases) {
        const bool is_repeat =
            result.verdict == Verdict::not_implemented && !todos.insert(result.message).second;
        if (is_failure(result.verdict) && &result != first && !is_repeat) {
            html += html_folded(failure_heading(result), failure_details(result));
        }
    }
    return html;
}

std::string cases_html(const Report& report) {
    Table table = {{"case", "verdict", "stage", "about"}};
    for (const CaseResult& result : report.cases) {
        const bool says_why = result.verdict == Verdict::skipped && !result.message.empty();
        table.push_back({result.name, std::string(name_of(result.verdict)), result.stage,
                         says_why ? result.message : result.about});
    }
    return html_folded("Every case", html_table(table));
}

}  // namespace strand
