#include "grader/core/check/marks.hpp"

#include <algorithm>
#include <cmath>

namespace strand {
namespace {

bool any_case(const Report& report, const std::string& stage, bool (*test)(Verdict)) {
    return std::ranges::any_of(report.cases, [&](const CaseResult& result) {
        return result.stage == stage && test(result.verdict);
    });
}

}  // namespace

bool is_correct(const Report& report) {
    return std::ranges::none_of(report.cases, [](const CaseResult& result) {
        return is_failure(result.verdict) && result.stage != leak_stage;
    });
}

void conclude(Report& report) {
    const CaseResult* failure = report.first_failure();
    report.verdict = failure != nullptr ? failure->verdict : Verdict::pass;
    const bool is_open = std::ranges::any_of(report.cases, leaves_mark_open, &CaseResult::verdict);
    report.score = is_open ? std::nullopt : std::optional(0.0);
}

void award_marks(const Assignment& assignment, bool speed_counts, Report& report) {
    double score = 0;
    report.stages.clear();
    for (const Stage& stage : assignment.stages) {
        const bool passed =
            any_case(report, stage.name, [](Verdict one) { return one == Verdict::pass; }) &&
            !any_case(report, stage.name, is_failure) && !any_case(report, build_stage, is_failure);
        report.stages.push_back({stage.name, stage.title, passed ? stage.points : 0, stage.points});
        score += report.stages.back().score;
    }
    if (any_case(report, leak_stage, is_failure)) {
        score = std::max(0.0, score - leak_penalty);
    }
    for (Timing& timing : report.timings) {
        timing.score = is_correct(report) ? timing.score : 0;
        score += timing.score;
    }
    report.max_score =
        assignment.correctness_points() + (speed_counts ? assignment.speed.points : 0);
    conclude(report);
    if (report.score) {
        report.score = std::round(score * 10) / 10;
    }
}

}  // namespace strand
