#include "grader/core/check/marks.hpp"

#include <algorithm>
#include <cmath>

namespace strand {
namespace {

bool is_pass(Verdict verdict) {
    return verdict == Verdict::pass;
}

bool any_case(const Report& report, const std::string& stage, bool (*test)(Verdict)) {
    return std::ranges::any_of(report.cases, [&](const CaseResult& result) {
        return result.stage == stage && test(result.verdict);
    });
}

/// By weight. A case needs its hidden copies too, and one that did not run is left out.
double share_earned(const Assignment& assignment, const std::string& stage, const Report& report) {
    double earned = 0;
    double all = 0;
    for (const Case& one : assignment.cases) {
        const auto has = [&](bool (*test)(Verdict)) {
            return std::ranges::any_of(report.cases, [&](const CaseResult& result) {
                return result.stage == stage && test(result.verdict) &&
                       (result.hidden ? result.name.substr(0, result.name.rfind('/'))
                                      : result.name) == one.name;
            });
        };
        const bool failed = has(is_failure);
        if (one.stage == stage && (failed || has(is_pass))) {
            all += one.weight.value_or(1);
            earned += failed ? 0 : one.weight.value_or(1);
        }
    }
    return all > 0 ? earned / all : 0;
}

}  // namespace

bool is_correct(const Report& report) {
    return std::ranges::none_of(report.cases, [](const CaseResult& result) {
        return is_failure(result.verdict) && result.stage != leak_stage &&
               result.stage != checks_stage;
    });
}

void add_scaling(const Assignment& assignment, const Scaling& scaling, Report& report) {
    const auto from = std::ranges::find(report.timings, scaling.from, &Timing::name);
    const auto to = std::ranges::find(report.timings, scaling.to, &Timing::name);
    if (from == report.timings.end() || to == report.timings.end()) {
        return;
    }
    SpeedMarks scale = assignment.speed;
    double least_divisor = 0;
    if (scaling.strict) {
        scale.zero_at =
            std::max(static_cast<double>(to->workers) / from->workers, 1.5 * scale.full_at);
        least_divisor = 1;  // To beat the target with few workers must not cost marks.
    }
    Timing timing = *to;
    timing.name = scaling.name;
    timing.counters.clear();
    timing.reference_seconds *= std::max(from->ratio, least_divisor);
    timing.ratio /= std::max(from->ratio, least_divisor);
    timing.ratio_low /= std::max(from->ratio_high, least_divisor);
    timing.ratio_high /= std::max(from->ratio_low, least_divisor);
    timing.noisy = from->noisy || to->noisy;
    timing.max_score = assignment.speed_points_for(scaling.weight);
    // Times that earn nothing may have been cut short, and say nothing of scaling.
    timing.score =
        from->score > 0 && to->score > 0 ? timing.max_score * scale.share_for(timing.ratio) : 0;
    report.timings.push_back(std::move(timing));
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
        double share =
            any_case(report, stage.name, is_pass) && !any_case(report, stage.name, is_failure) ? 1
                                                                                               : 0;
        if (assignment.marks_case_by_case(stage.name)) {
            share = share_earned(assignment, stage.name, report);
        }
        share = any_case(report, build_stage, is_failure) ? 0 : share;
        report.stages.push_back({stage.name, stage.title, share * stage.points, stage.points});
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
