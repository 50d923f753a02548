#include "grader/apps/estimate/outlook.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "grader/core/report/tables.hpp"
#include "grader/core/report/terminal.hpp"
#include "grader/support/text.hpp"

namespace strand::estimate {
namespace {

double points_for(const Assignment& assignment, const std::string& name) {
    return assignment.speed_points_for(
        std::ranges::find(assignment.timed, name, &TimedCase::name)->weight);
}

Estimate estimate_of(const Model& model, const Assignment& assignment, const Comparison& comparison,
                     const Work& target) {
    const double seconds = model.seconds_for(comparison.own);
    const double reference_seconds = model.seconds_for(target);
    const double ratio = seconds / reference_seconds;
    const double spread = model.spread_for(comparison.own, target);
    const double points = points_for(assignment, comparison.name);
    return {.name = comparison.name,
            .ratio = ratio,
            .ratio_low = ratio / spread,
            .ratio_high = ratio * spread,
            .seconds = seconds,
            .reference_seconds = reference_seconds,
            .score_low = points * assignment.speed.share_for(ratio * spread),
            .score_high = points * assignment.speed.share_for(ratio / spread),
            .max_score = points,
            .parts = parts_of(model, comparison.own),
            .reference_parts = parts_of(model, target)};
}

std::string likely_gain(const Advice& advice, const Assignment& assignment,
                        const std::vector<Estimate>& estimates) {
    double marks = 0;
    double speedup = 1;
    std::string where;
    for (std::size_t i = 0; i < estimates.size(); ++i) {
        const Estimate& now = estimates[i];
        const double ratio = advice.seconds[i] / now.reference_seconds;
        marks += now.max_score *
                 (assignment.speed.share_for(ratio) - assignment.speed.share_for(now.ratio));
        if (now.ratio / ratio > speedup) {
            speedup = now.ratio / ratio;
            where = now.name;
        }
    }
    return fmt::format(
        "Likely gain: about {} times as fast on {}{}.", two_digits(speedup), where,
        marks < 0.5 ? "" : ", and " + counted(std::llround(marks), "more mark") + " in all");
}

/// One note for each sentence, with the cases that it is about in the place of `{}`.
void add_notes(const std::map<std::string, std::vector<std::string>>& cases_by_reason,
               std::string_view opening, Report& report) {
    for (const auto& [reason, names] : cases_by_reason) {
        report.notes.push_back(
            fmt::format("{} {}, since {}.", opening, fmt::join(names, " and "), reason));
    }
}

}  // namespace

std::vector<EstimatedPart> parts_of(const Model& model, const Work& work) {
    std::vector<EstimatedPart> parts;
    for (const Part& part : work.parts) {
        const Cost cost = model.cost_of(part);
        const bool is_sorted_by_radix = part.counts.radix_bits > 0;
        const EstimatedPart one = {part.title(),
                                   part.runs_code() ? part.place_of(Spot::origin) : "",
                                   name_of(cost.bound),
                                   cost.seconds,
                                   is_sorted_by_radix ? 0 : part.counts.thread_instructions,
                                   cost.dram_bytes};
        const auto same = std::ranges::find_if(parts, [&](const EstimatedPart& other) {
            return other.name == one.name && other.place == one.place;
        });
        if (same == parts.end()) {
            parts.push_back(one);
            continue;
        }
        same->bound = one.seconds > same->seconds ? one.bound : same->bound;
        same->seconds += one.seconds;
        same->operations += one.operations;
        same->bytes += one.bytes;
    }
    return parts;
}

void add_outlook(const Model& model, const Assignment& assignment,
                 std::vector<Comparison> comparisons, Report& report) {
    Outlook outlook = {
        .device = model.card.with_article(),
        .operations_per_second = 32 * model.card.instructions_per_second / model.fit.instructions,
        .bytes_per_second = model.card.dram_bytes_per_second};
    // What cannot be told may earn anything, and so may scaling.
    for (const Scaling& scaling : assignment.scalings) {
        const bool is_whole = comparisons.size() == assignment.timed.size();
        outlook.max_score += is_whole ? assignment.speed_points_for(scaling.weight) : 0;
    }
    outlook.score_high = outlook.max_score;
    std::map<std::string, std::vector<std::string>> failures;
    std::map<std::string, std::vector<std::string>> doubts;
    std::vector<Comparison> known;
    for (Comparison& comparison : comparisons) {
        const Work target = comparison.target.value_or(Work());
        const double points = points_for(assignment, comparison.name);
        outlook.max_score += points;
        if (!comparison.own.failure.empty() || !target.failure.empty()) {
            failures[comparison.own.failure.empty()
                         ? "the target's work is unknown: " + target.failure
                         : comparison.own.failure]
                .push_back(comparison.name);
            outlook.score_high += points;
            continue;
        }
        for (const std::string& doubt : comparison.own.doubts) {
            doubts[doubt].push_back(comparison.name);
        }
        report.estimates.push_back(estimate_of(model, assignment, comparison, target));
        outlook.score_low += report.estimates.back().score_low;
        outlook.score_high += report.estimates.back().score_high;
        known.push_back(std::move(comparison));
    }
    add_notes(failures, "The model cannot tell the time on", report);
    add_notes(doubts, "The range is wider than usual on", report);
    if (const std::optional<Advice> advice = advise(model, known, assignment.speed.full_at)) {
        outlook.bound = name_of(advice->bound);
        outlook.advice = advice->text + " " + likely_gain(*advice, assignment, report.estimates);
    }
    report.outlook = outlook;
}

std::string describe_program(const Model& model, const Work& work) {
    const double seconds = model.seconds_for(work);
    const double spread = model.spread_for(work, {});
    Table table = {{"part", "line", "time", "share", "bound by"}};
    // The host's own work and its copies are what a test program is mostly made of.
    Comparison on_device = {"", {}};
    std::ranges::copy_if(work.parts, std::back_inserter(on_device.own.parts), &Part::runs_code);
    for (const EstimatedPart& part : parts_of(model, work)) {
        table.push_back({part.name, part.place, format_seconds(part.seconds),
                         fmt::format("{:.0f} %", 100 * part.seconds / seconds), part.bound});
    }
    std::string text = fmt::format(
        "Estimated for {}, not timed: about {} ({} to {}). No faults were looked for.\n{}",
        model.card.with_article(), format_seconds(seconds), format_seconds(seconds / spread),
        format_seconds(seconds * spread), Terminal(STDERR_FILENO).text_of(table));
    if (const std::optional<Advice> advice = advise(model, {&on_device, 1}, 1)) {
        text += "\nThe change to the kernels most worth making:\n" + wrapped(advice->text, "  ");
    }
    for (const std::string& doubt : work.doubts) {
        text += "note: The range is wider than usual, since " + doubt + ".\n";
    }
    return text;
}

}  // namespace strand::estimate
