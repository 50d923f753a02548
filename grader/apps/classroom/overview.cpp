#include "grader/apps/classroom/overview.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {

void Overview::add(const Student& student, const Mark& mark, const Report& report) {
    std::optional<double> ratio;
    if (report.verdict == Verdict::pass && !report.timings.empty()) {
        double sum = 0;
        for (const Timing& timing : report.timings) {
            sum += std::log(timing.ratio);
        }
        ratio = std::exp(sum / static_cast<double>(report.timings.size()));
    }
    standings.push_back({&student, mark, report.verdict, ratio, texts_of(report.flags)});
    for (const CaseResult& result : report.cases) {
        if (is_failure(result.verdict)) {
            Failures& of_case = failures[result.name];
            ++of_case.students;
            ++of_case.verdicts[result.verdict];
            of_case.about = result.about;
        }
    }
}

std::multimap<int, std::string, std::greater<>> Overview::outcomes() const {
    std::map<std::string_view, int> counts;
    for (const Standing& standing : standings) {
        ++counts[outcome_of(standing)];
    }
    std::multimap<int, std::string, std::greater<>> by_count;
    for (const auto& [outcome, count] : counts) {
        by_count.emplace(count, outcome);
    }
    return by_count;
}

std::string Overview::summary() const {
    std::string text = counted(standings.size(), "student");
    const char* separator = ":";
    for (const auto& [count, outcome] : outcomes()) {
        text += fmt::format("{} {} {}", std::exchange(separator, ","), count, outcome);
    }
    return text + ".";
}

std::string Overview::to_csv() const {
    std::string csv =
        "id,name,verdict,score,max_score,status,automatic,points,late,late_percent,weighted,sha256,"
        "flags\n";
    const double maximum = rules.maximum();
    for (const auto& [student, mark, verdict, ratio, flags] : standings) {
        std::optional<double> weighted;
        if (mark.score && rules.terms.weight && maximum > 0) {
            weighted = *rules.terms.weight * *mark.score / maximum;
        }
        const std::vector<std::string> cells = {
            csv_text(student->id()),
            csv_text(one_line(student->name())),
            std::string(name_of(verdict)),
            format_marks(mark.score),
            rules.practice ? "" : format_marks(maximum),
            std::string(name_of(student->status)),
            format_marks(mark.automatic),
            student->awards.empty() ? "" : format_marks(mark.points),
            mark.lateness,
            mark.late_percent > 0 ? format_marks(mark.late_percent) : "",
            format_marks(weighted),
            student->sha256,
            csv_text(one_line(fmt::to_string(fmt::join(flags, " "))))};
        csv += fmt::format("{}\n", fmt::join(cells, ","));
    }
    return csv;
}

std::string_view outcome_of(const Standing& standing) {
    const Status status = standing.student->status;
    return status == Status::graded ? name_of(standing.verdict) : name_of(status);
}

}  // namespace strand::classroom
