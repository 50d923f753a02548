#include "grader/apps/classroom/overview.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "grader/apps/classroom/sheet.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

std::string_view title_of(FlagKind kind) {
    switch (kind) {
        case FlagKind::open:
            return "Open marks";
        case FlagKind::unearned:
            return "Marks that may be unearned";
        case FlagKind::resembles:
            return "Possible copies";
        case FlagKind::standing:
            return "Marks that rest on an earlier run";
        case FlagKind::points:
            return "The staff's points";
        case FlagKind::hand_in:
            return "Odd hand-ins";
        case FlagKind::other:
            return "Other remarks";
        case FlagKind::unchecked:
            return "Checks that did not run";
        case FlagKind::noisy:
            return "Noisy timings, to repeat with --only on a quiet machine";
        case FlagKind::late:
            return "Late at no cost";
        case FlagKind::unused:
            return "Files that were not used";
        case FlagKind::missing:
            return "Nothing handed in";
    }
    return "";
}

}  // namespace

std::string Concern::heading() const {
    return fmt::format("{} ({})", title_of(kind), students);
}

std::vector<Concern> Overview::concerns() const {
    std::map<FlagKind, Concern> by_kind;
    std::map<std::pair<FlagKind, std::string_view>, std::size_t> places;
    for (const Standing& standing : standings) {
        std::set<FlagKind> kinds;
        for (const Flag& flag : standing.flags) {
            Concern& concern = by_kind.try_emplace(flag.kind, Concern{flag.kind}).first->second;
            concern.students += kinds.insert(flag.kind).second ? 1 : 0;
            const auto [place, is_new] =
                places.try_emplace({flag.kind, flag.text}, concern.findings.size());
            if (is_new) {
                concern.findings.push_back({flag.text, {&standing}});
            } else if (auto& who = concern.findings[place->second].who; who.back() != &standing) {
                who.push_back(&standing);
            }
        }
    }
    std::vector<Concern> gravest_first;
    gravest_first.reserve(by_kind.size());
    for (auto& [kind, concern] : by_kind) {
        gravest_first.push_back(std::move(concern));
    }
    return gravest_first;
}

void Overview::add(const Student& student, const Mark& mark, const Report& report) {
    std::optional<double> ratio;
    if (report.verdict == Verdict::pass && !report.timings.empty()) {
        double sum = 0;
        for (const Timing& timing : report.timings) {
            sum += std::log(timing.ratio);
        }
        ratio = std::exp(sum / static_cast<double>(report.timings.size()));
    }
    standings.push_back(
        {&student, mark, report.verdict, ratio, report.flags, report.provenance.version});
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
        "flags,group,late_days,aliases,version\n";
    const double maximum = rules.maximum();
    for (const auto& [student, mark, verdict, ratio, flags, version] : standings) {
        std::optional<double> weighted;
        if (mark.score && rules.terms.weight && maximum > 0) {
            weighted = *rules.terms.weight * *mark.score / maximum;
        }
        const std::vector<std::string> cells = {
            csv_text(student->id()),
            csv_text(student->name()),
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
            csv_text(fmt::to_string(fmt::join(texts_of(flags), " "))),
            csv_text(student->hand_in.group),
            student->lateness.days_spent > 0 ? std::to_string(student->lateness.days_spent) : "",
            csv_text(fmt::to_string(fmt::join(student->identities, " "))),
            version};
        csv += fmt::format("{}\n", fmt::join(cells, ","));
    }
    return csv;
}

std::string_view outcome_of(const Standing& standing) {
    const Status status = standing.student->status;
    return status == Status::graded ? name_of(standing.verdict) : name_of(status);
}

}  // namespace strand::classroom
