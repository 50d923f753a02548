#include "grader/apps/classroom/student.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "grader/apps/classroom/retiming.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

void add_lateness(const Student& student, const Rules& rules, Mark& mark, Report& report) {
    const Lateness& lateness = student.lateness;
    mark.lateness = lateness.delay;
    mark.late_percent = lateness.percent;
    if (lateness.delay.empty()) {
        return;
    }
    if (lateness.delay == "yes") {
        report.flags.emplace_back(
            fmt::format("Late, says the platform{}.{}",
                        student.extended_to ? ", but with an extension" : "",
                        rules.late ? " Without a deadline and a time, nothing was taken off." : ""),
            FlagKind::late);
        return;
    }
    std::vector<std::string> costs;
    if (lateness.days_spent > 0) {
        costs.push_back(fmt::format("{} ({} left)", counted(lateness.days_spent, "late day"),
                                    lateness.days_left));
    }
    if (lateness.percent > 0) {
        costs.push_back(fmt::format("{:g} % of the marks", lateness.percent));
    }
    if (costs.empty()) {
        report.flags.emplace_back(fmt::format("Late by {}.", lateness.delay), FlagKind::late);
    } else {
        report.notes.push_back(fmt::format("Handed in {} late, which costs {}.", lateness.delay,
                                           fmt::join(costs, " and ")));
    }
}

/// What keeps the mark open although there is an automatic one.
std::vector<std::string> doubts_about(const Student& student) {
    const bool is_set_by_staff = std::ranges::any_of(
        student.awards, [](const Award& award) { return award.mark.has_value(); });
    std::vector<std::string> doubts =
        is_set_by_staff ? std::vector<std::string>() : student.hand_in.doubts;
    if (student.handed_in() && !student.lateness.doubt.empty()) {
        doubts.push_back(student.lateness.doubt);
    }
    return doubts;
}

void remove_marks(Report& report) {
    report.stages.clear();
    for (Timing& timing : report.timings) {
        timing.score = timing.max_score = 0;
    }
    report.score = report.score ? std::optional(0.0) : std::nullopt;
    report.notes.emplace_back("This was a practice run, which carries no marks.");
}

}  // namespace

std::vector<std::string> identities_of(const Student& student, Platform platform) {
    std::set<std::string> identities = {lower_case(student.id())};
    for (const std::string& alias : student.aliases) {
        identities.insert(lower_case(alias));
    }
    if (platform == Platform::moodle) {
        identities.erase(lower_case(student.id()));
    }
    return {identities.begin(), identities.end()};
}

Mark settle(const Student& student, const Rules& rules, Report& report) {
    report.automatic = {report.score, rules.practice ? 0 : rules.automatic_maximum};
    report.max_score = rules.maximum();
    report.provenance.solution = student.label;
    report.provenance.sha256 = student.sha256;
    sum_up_noise(report);
    report.flags.insert(report.flags.end(), student.flags.begin(), student.flags.end());
    if (student.status != Status::graded) {
        report.verdict = Verdict::skipped;
        report.score = student.status == Status::missing ? std::optional(0.0) : std::nullopt;
        report.notes.push_back(student.problem);
        report.flags.emplace_back(student.problem, !report.score         ? FlagKind::open
                                                   : student.handed_in() ? FlagKind::hand_in
                                                                         : FlagKind::missing);
    }
    for (CaseResult& result : report.cases) {
        // Timed inputs come from the secret seed too, and a solution could print them.
        if (result.stage == speed_stage) {
            result.printed.clear();
        }
    }
    if (rules.practice) {
        remove_marks(report);
        return {};
    }
    const StaffPoints staff = weigh_awards(student.awards, rules.terms, report.score,
                                           rules.automatic_maximum, student.handed_in());
    Mark mark = {staff.automatic, staff.points};
    report.notes.insert(report.notes.end(), staff.notes.begin(), staff.notes.end());
    report.flags.insert(report.flags.end(), staff.flags.begin(), staff.flags.end());
    if (student.handed_in()) {
        add_lateness(student, rules, mark, report);
    }
    const std::vector<std::string> doubts = doubts_about(student);
    for (const std::string& doubt : doubts) {
        report.flags.emplace_back(doubt, FlagKind::open);
    }
    if (mark.automatic && doubts.empty() && !staff.is_open) {
        const double earned = std::max(0.0, *mark.automatic + mark.points);
        mark.score = std::round(earned * (100 - mark.late_percent)) / 100;
    } else if (!mark.automatic && student.status == Status::graded) {
        const auto open =
            std::ranges::find_if(report.cases, leaves_mark_open, &CaseResult::verdict);
        report.flags.emplace_back(
            fmt::format("The mark is open: {}",
                        open == report.cases.end() ? "" : excerpt(open->message, 200)),
            FlagKind::open);
    }
    for (Flag& flag : report.flags) {
        // The staff have settled what kept it open.
        flag.kind = flag.kind == FlagKind::open && mark.score ? FlagKind::hand_in : flag.kind;
    }
    report.score = mark.score;
    return mark;
}

}  // namespace strand::classroom
