#include "grader/apps/platforms/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/core/check/marks.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/support/text.hpp"

namespace strand::platforms {
namespace {

/// PrairieLearn drops a result of more than 1 MiB, and JSON may double the size of text.
constexpr std::size_t text_budget = 200'000;
constexpr std::size_t most_flags = 10;

std::string describe_failure(const CaseResult& result) {
    return fmt::format("\n{} in {}{}\n{}", name_of(result.verdict), result.name,
                       result.about.empty() ? "" : " (" + result.about + ")", failure_text(result));
}

/// One failure is explained and the others are listed. Of a hidden case, only the name is shown.
std::string describe_cases(const Report& report, const std::string& stage, bool hidden) {
    std::size_t all = 0;
    std::size_t passed = 0;
    std::string explanation;
    std::string others;
    for (const CaseResult& result : report.cases) {
        if (result.stage != stage || result.hidden != hidden) {
            continue;
        }
        ++all;
        passed += result.verdict == Verdict::pass ? 1 : 0;
        if (is_failure(result.verdict) && !hidden && explanation.empty()) {
            explanation = describe_failure(result);
        } else if (result.verdict != Verdict::pass) {
            others += fmt::format("  {}: {}\n", result.name, name_of(result.verdict));
        }
    }
    if (all == 0) {
        return "";
    }
    return fmt::format("{} of {} passed.\n{}{}{}", passed,
                       counted(all, hidden ? "hidden case" : "public case"), explanation,
                       explanation.empty() || others.empty() ? "" : "\nThe others:\n", others);
}

bool stage_passed(const Report& report, const std::string& stage) {
    const auto has = [&](bool (*test)(Verdict)) {
        return std::ranges::any_of(report.cases, [&](const CaseResult& result) {
            return result.stage == stage && test(result.verdict);
        });
    };
    return has([](Verdict one) { return one == Verdict::pass; }) && !has(is_failure);
}

std::string headline(const Report& report, const Report& visible, bool has_hidden_cases) {
    if (!report.score) {
        return fmt::format(
            "No mark yet, and that is not a zero: the solution could not be checked here ({}). "
            "Tell your instructor, who will mark it another way.\n",
            name_of(std::ranges::find_if(report.cases, leaves_mark_open, &CaseResult::verdict)
                        ->verdict));
    }
    return fmt::format("On the public cases: {:g} of {:g} marks.{}\n", visible.score.value_or(0),
                       visible.max_score,
                       has_hidden_cases ? " A stage keeps its marks if it also passes hidden cases "
                                          "of the same kinds."
                                        : "");
}

std::string summary_of(const Assignment& assignment, const Report& report, const Report& visible,
                       bool has_hidden_cases) {
    std::string text = headline(report, visible, has_hidden_cases);
    if (assignment.speed.points > 0) {
        text += fmt::format("Speed, for {:g} more marks, is not measured here.\n",
                            assignment.speed.points);
    }
    for (const CaseResult& result : visible.cases) {
        if (is_failure(result.verdict) &&
            (result.stage == build_stage || result.stage == leak_stage ||
             result.stage == checks_stage)) {
            text += describe_failure(result);
        }
    }
    for (const std::string& part : {visible.warnings, visible.counts}) {
        text += part.empty() ? "" : "\n" + part;
    }
    for (const std::string& note : visible.notes) {
        text += "\nnote: " + note + "\n";
    }
    return text;
}

}  // namespace

Feedback feedback_on(const Assignment& assignment, Report report) {
    award_marks(assignment, false, report);
    Report visible = report;
    const bool has_hidden_cases =
        std::erase_if(visible.cases, [](const CaseResult& result) { return result.hidden; }) > 0;
    award_marks(assignment, false, visible);

    const auto shortened = [&](const std::string& text) {
        HeadAndTail kept(text_budget / 2 / (2 * assignment.stages.size() + 1 + most_flags));
        kept.append(text);
        return kept.text();
    };
    Feedback feedback;
    feedback.score = report.score;
    feedback.max_score = report.max_score;
    feedback.built = std::ranges::none_of(report.cases, [](const CaseResult& result) {
        return result.stage == build_stage && is_failure(result.verdict);
    });
    feedback.has_hidden_cases = has_hidden_cases;
    feedback.summary = shortened(summary_of(assignment, report, visible, has_hidden_cases));
    for (std::size_t i = 0; i < report.stages.size(); ++i) {
        const StageResult& stage = report.stages[i];
        feedback.stages.push_back(
            {.title = fmt::format("{}. {}", i + 1, stage.title),
             .max_score = stage.max_score,
             .public_cases = {stage_passed(visible, stage.name), visible.stages[i].score,
                              shortened(describe_cases(report, stage.name, false))},
             .all_cases = {stage_passed(report, stage.name), stage.score,
                           shortened(describe_cases(report, stage.name, true))}});
    }
    for (std::size_t i = 0; i < std::min(report.flags.size(), most_flags); ++i) {
        feedback.flags.push_back(shortened(report.flags[i]));
    }
    feedback.provenance = report.provenance;
    return feedback;
}

}  // namespace strand::platforms
