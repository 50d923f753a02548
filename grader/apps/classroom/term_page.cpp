// The part of Term that makes its page.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/apps/classroom/overview.hpp"
#include "grader/apps/classroom/term.hpp"
#include "grader/apps/classroom/term_page.html.hpp"
#include "grader/apps/classroom/term_table.html.hpp"
#include "grader/core/report/chart/chart.hpp"
#include "grader/core/report/html.hpp"

namespace strand::classroom {
namespace {

using Remarks = std::vector<std::string> TermStudent::*;

Fields share_cell(const Share& share, const TermPart& part, const fs::path& page_folder) {
    std::string address;
    std::string text = "missing";
    if (share.row != nullptr) {
        address = address_of(fs::proximate(part.graded.folder, page_folder) / "students" /
                             share.row->id / "report.html");
    }
    const bool is_missing = share.is_missing() && share.earned == 0;
    if (!share.earned) {
        text = "open";
    } else if (!is_missing) {
        text = fmt::format("{:.0f} %", 100 * share.row->score.value_or(0) / part.graded.maximum);
    }
    return {{"address", address},
            {"look", !share.earned ? "badge open"
                     : is_missing  ? "badge bad"
                                   : ""},
            {"text", text},
            {"late", share.row != nullptr && share.row->is_late}};
}

Markup student_table(const Term& term, const std::vector<const TermStudent*>& students,
                     Remarks remarks, const fs::path& page_folder) {
    std::vector<Fields> parts;
    for (const TermPart& part : term.parts()) {
        parts.push_back({{"name", part.graded.assignment}, {"weight", format_marks(part.weight)}});
    }
    std::vector<Fields> rows;
    for (const TermStudent* student : students) {
        std::vector<Fields> shares;
        shares.reserve(parts.size());
        for (std::size_t index = 0; index < parts.size(); ++index) {
            shares.push_back(share_cell(student->shares[index], term.parts()[index], page_folder));
        }
        rows.push_back({{"id", student->id},
                        {"name", student->name},
                        {"remarks", fmt::to_string(fmt::join(student->*remarks, " "))},
                        {"total", student->total() ? format_marks(student->total()) : "open"},
                        {"shares", shares}});
    }
    return rows.empty() ? Markup()
                        : render(embedded::term_table_html, {{"parts", parts}, {"students", rows}});
}

/// A hard assignment shows here, so that it is not taken for many weak students.
Markup assignment_charts(const Term& term) {
    chart::BarChart means = {.title = "Mean mark",
                             .subtitle = "Of those who handed in and have a mark.",
                             .axis = {"percent of the maximum"}};
    chart::BarChart missing = {.title = "Nothing handed in",
                               .axis = {"students", chart::Unit::count}};
    for (std::size_t index = 0; index < term.parts().size(); ++index) {
        const Graded& graded = term.parts()[index].graded;
        double sum = 0;
        double marked = 0;
        double absent = 0;
        for (const TermStudent& student : term.students()) {
            const Share& share = student.shares[index];
            if (share.earned && share.is_missing()) {
                ++absent;
            } else if (share.earned) {
                sum += share.row->score.value_or(0);
                ++marked;
            }
        }
        if (marked > 0) {
            means.bars.push_back({graded.assignment, 100 * sum / marked / graded.maximum});
        }
        missing.bars.push_back({graded.assignment, absent});
    }
    return (means.bars.empty() ? Markup() : draw(means)) + draw(missing);
}

}  // namespace

std::string Term::to_page(const std::string& title, const fs::path& folder,
                          const std::vector<std::string>& warnings) const {
    std::vector<const TermStudent*> everyone;
    everyone.reserve(students_.size());
    for (const TermStudent& student : students_) {
        everyone.push_back(&student);
    }
    std::vector<const TermStudent*> behind = everyone;
    std::erase_if(behind, [](const TermStudent* one) { return one->signs.empty(); });
    std::ranges::sort(behind, {},
                      [](const TermStudent* one) { return std::pair(one->so_far(), one); });
    std::vector<const TermStudent*> open = everyone;
    std::erase_if(open, [](const TermStudent* one) { return one->total().has_value(); });
    const Fields fields = {
        {"warnings", html_notes(warnings, "open")},
        {"behind_table", student_table(*this, behind, &TermStudent::signs, folder)},
        {"open_table", student_table(*this, open, &TermStudent::notes, folder)},
        {"charts", assignment_charts(*this)},
        {"everyone_table", student_table(*this, everyone, &TermStudent::notes, folder)}};
    return html_page(title, summary(), render(embedded::term_page_html, fields));
}

}  // namespace strand::classroom
