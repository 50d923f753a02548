#include "grader/apps/classroom/student.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

std::string format_delay(std::chrono::seconds delay) {
    using namespace std::chrono;
    const auto whole_days = floor<days>(delay);
    const hh_mm_ss rest(ceil<minutes>(delay - whole_days));
    return fmt::format("{}{} h {} min",
                       whole_days.count() > 0 ? counted(whole_days.count(), "day") + " " : "",
                       rest.hours().count(), rest.minutes().count());
}

void weigh_lateness(const Student& student, const Rules& rules, Mark& mark, Report& report) {
    const std::optional<Moment> due = student.extended_to ? student.extended_to : rules.terms.due;
    if (!due || !student.submitted) {
        if (student.hand_in.late) {
            mark.lateness = "yes";
            report.flags.push_back(fmt::format(
                "Late, says the platform{}.{}",
                student.extended_to ? ", but with an extension" : "",
                rules.late ? " Without a deadline and a time, nothing was taken off." : ""));
        }
        return;
    }
    const LatePolicy policy = rules.late.value_or(LatePolicy());
    const std::chrono::seconds delay = *student.submitted - *due;
    if (delay <= policy.grace) {
        return;
    }
    mark.lateness = format_delay(delay);
    mark.late_percent = policy.percent_for(delay);
    if (mark.late_percent > 0) {
        report.notes.push_back(fmt::format("Handed in {} late, which costs {:g} % of the marks.",
                                           mark.lateness, mark.late_percent));
    } else {
        report.flags.push_back(fmt::format("Late by {}.", mark.lateness));
    }
}

void add_awards(const Student& student, Mark& mark, Report& report) {
    for (const Award& award : student.awards) {
        if (award.mark) {
            mark.automatic = award.mark;
            report.notes.push_back(fmt::format("The staff set the automatic mark to {}: {}",
                                               format_marks(award.mark), award.reason));
        }
        if (!award.mark || award.points != 0) {
            mark.points += award.points;
            report.notes.push_back(
                fmt::format("From the staff, {:+g}: {}", award.points, award.reason));
        }
    }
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

Mark settle(const Student& student, const Rules& rules, Report& report) {
    report.automatic = {report.score, rules.practice ? 0 : rules.automatic_maximum};
    report.max_score = rules.maximum();
    report.provenance.solution = student.label;
    report.provenance.sha256 = student.sha256;
    report.flags.insert(report.flags.end(), student.flags.begin(), student.flags.end());
    if (student.status != Status::graded) {
        report.verdict = Verdict::skipped;
        report.score = student.status == Status::missing ? std::optional(0.0) : std::nullopt;
        report.notes.push_back(student.problem);
        report.flags.push_back(student.problem);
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
    Mark mark = {report.score};
    add_awards(student, mark, report);
    if (student.handed_in()) {
        weigh_lateness(student, rules, mark, report);
    }
    if (mark.automatic) {
        const double earned = std::max(0.0, *mark.automatic + mark.points);
        mark.score = std::round(earned * (100 - mark.late_percent)) / 100;
        if (*mark.score > rules.maximum()) {
            report.flags.emplace_back("With the staff's points, the mark is above the maximum.");
        }
    } else if (student.status == Status::graded) {
        const auto open =
            std::ranges::find_if(report.cases, leaves_mark_open, &CaseResult::verdict);
        report.flags.push_back(fmt::format(
            "The mark is open: {}", open == report.cases.end() ? "" : excerpt(open->message, 200)));
    }
    report.score = mark.score;
    return mark;
}

std::string one_line(std::string text) {
    std::ranges::replace_if(text, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, ' ');
    return text;
}

}  // namespace strand::classroom
