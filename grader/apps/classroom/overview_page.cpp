// The parts of Overview that make the class page.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

#include "grader/apps/classroom/overview.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/core/report/chart/chart.hpp"
#include "grader/core/report/page/elements.hpp"

namespace strand::classroom {
namespace {

constexpr std::size_t bands = 10;
constexpr std::size_t most_cases_shown = 15;

/// A table whose cells are HTML already, under a heading; nothing if it has no rows.
std::string titled_table(std::string_view title, const Table& table) {
    return html_section(title, html_table(table, Cells::html));
}

std::string link_to(const Student& student) {
    std::string address;
    for (const char byte : student.id()) {
        const auto code = static_cast<unsigned char>(byte);
        address += std::isalnum(code) != 0 ? std::string(1, byte) : fmt::format("%{:02X}", code);
    }
    return fmt::format(R"(<a href="students/{}/report.html">{}</a>)", address,
                       escape_html(student.id()));
}

std::string outcome_cell(const Standing& standing) {
    return html_badge(outcome_of(standing), tone_of(standing.verdict));
}

}  // namespace

std::string Overview::distribution() const {
    std::vector<double> scores;
    std::array<std::size_t, bands> counts = {};
    const double width = rules_.maximum() / bands;
    for (const Standing& standing : standings_) {
        if (standing.mark.score && standing.student->handed_in() && width > 0) {
            scores.push_back(*standing.mark.score);
            ++counts.at(static_cast<std::size_t>(std::min(scores.back() / width, bands - 1.0)));
        }
    }
    if (scores.empty()) {
        return "";
    }
    std::ranges::sort(scores);
    const std::size_t count = scores.size();
    chart::BarChart histogram = {
        .title = "Marks",
        .subtitle = fmt::format(
            "Of the {} who handed in and have a mark: mean {}, median {}.", count,
            format_marks(std::reduce(scores.begin(), scores.end()) / static_cast<double>(count)),
            format_marks(std::midpoint(scores[(count - 1) / 2], scores[count / 2]))),
        .axis = {"students", chart::Unit::count}};
    for (std::size_t band = bands; band-- > 0;) {
        const double least = width * static_cast<double>(band);
        histogram.bars.push_back(
            {fmt::format("{} to {}{}", format_marks(least), band + 1 < bands ? "under " : "",
                         format_marks(least + width)),
             static_cast<double>(counts.at(band))});
    }
    return draw(histogram);
}

std::string Overview::outcomes() const {
    std::map<std::string_view, double> students;
    for (const Standing& standing : standings_) {
        ++students[outcome_of(standing)];
    }
    chart::BarChart tally = {.title = "Outcomes",
                             .subtitle = "Each student counts once, by their first failure.",
                             .axis = {"students", chart::Unit::count}};
    for (const auto& [outcome, count] : students) {
        tally.bars.push_back({std::string(outcome), count});
    }
    std::ranges::sort(tally.bars, {},
                      [](const auto& bar) { return std::pair(-bar.value, bar.name); });
    return draw(tally);
}

std::string Overview::most_failed() const {
    std::vector<std::pair<std::string, Failures>> cases(failures_.begin(), failures_.end());
    std::ranges::sort(cases, {},
                      [](const auto& one) { return std::pair(-one.second.students, one.first); });
    cases.resize(std::min(cases.size(), most_cases_shown));
    Table table = {{"case", "students", "mostly", "about"}};
    for (const auto& [name, failures] : cases) {
        const auto commonest = std::ranges::max_element(
            failures.verdicts, {}, [](const auto& entry) { return entry.second; });
        table.push_back({escape_html(name), std::to_string(failures.students),
                         html_badge(commonest->first), escape_html(failures.about)});
    }
    return titled_table("Most-failed cases", table);
}

std::string Overview::ranking() const {
    std::multimap<double, const Student*> by_ratio;
    for (const Standing& standing : standings_) {
        if (standing.ratio) {
            by_ratio.emplace(*standing.ratio, standing.student);
        }
    }
    Table table = {{"place", "id", "name", "time over the target's"}};
    for (const auto& [ratio, student] : by_ratio) {
        table.push_back({std::to_string(table.size()), link_to(*student),
                         escape_html(student->name()), fmt::format("{:.2f}", ratio)});
    }
    return titled_table("Speed", table);
}

std::string Overview::flagged() const {
    Table table = {{"id", "name", "outcome", "why"}};
    for (const Standing& standing : standings_) {
        if (!standing.flags.empty()) {
            table.push_back({link_to(*standing.student), escape_html(standing.student->name()),
                             outcome_cell(standing),
                             escape_html(fmt::to_string(fmt::join(standing.flags, " ")))});
        }
    }
    return titled_table("Worth a look", table);
}

std::string Overview::everyone() const {
    Table table = {{"id", "name", "outcome", "marks", "late"}};
    for (const Standing& standing : standings_) {
        const bool is_open = !standing.mark.score && !rules_.practice;
        table.push_back({link_to(*standing.student), escape_html(standing.student->name()),
                         outcome_cell(standing),
                         is_open ? "open" : format_marks(standing.mark.score),
                         standing.mark.lateness});
    }
    return titled_table("Everyone", table);
}

std::string Overview::to_page(const std::string& title,
                              const std::vector<std::string>& warnings) const {
    std::string body;
    for (const std::string& warning : warnings) {
        body += html_paragraph(warning, "note open");
    }
    return html_page(title, summary(),
                     body + html_charts(distribution() + outcomes()) + flagged() + most_failed() +
                         ranking() + everyone());
}

}  // namespace strand::classroom
