// The parts of Overview that make the class page.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

#include "grader/apps/classroom/overview.hpp"
#include "grader/apps/classroom/overview_page.html.hpp"
#include "grader/apps/classroom/sheet.hpp"
#include "grader/core/check/statistics.hpp"
#include "grader/core/report/chart/chart.hpp"
#include "grader/core/report/html.hpp"

namespace strand::classroom {
namespace {

constexpr std::size_t bands = 10;
constexpr std::size_t most_cases_shown = 15;

Markup link_to(const Student& student) {
    return Markup::trusted("<a href=\"students/" + address_of(student.id()) + "/report.html\">") +
           Markup(student.id()) + Markup::trusted("</a>");
}

Fields naming(const Student& student, Fields more) {
    more.insert(more.end(), {{"link", link_to(student)}, {"name", student.name()}});
    return more;
}

std::vector<Fields> worth_a_look(const Overview& overview) {
    std::vector<Fields> sections;
    for (const Concern& concern : overview.concerns()) {
        std::vector<Fields> rows;
        for (const auto& [text, who] : concern.findings) {
            Markup names;
            for (const Standing* standing : who) {
                const Student& student = *standing->student;
                const bool shows_name = who.size() == 1 && student.name() != student.id();
                names += Markup(names.empty() ? "" : ", ") + link_to(student) +
                         Markup(shows_name ? " " + student.name() : "");
            }
            rows.push_back({{"who", names}, {"why", text}});
        }
        sections.push_back(
            {{"heading", concern.heading()}, {"is_grave", concern.is_grave()}, {"findings", rows}});
    }
    return sections;
}

Markup distribution(const Overview& overview) {
    std::vector<double> scores;
    std::array<std::size_t, bands> counts = {};
    const double width = overview.rules.maximum() / bands;
    for (const Standing& standing : overview.standings) {
        if (standing.mark.score && standing.student->handed_in() && width > 0) {
            scores.push_back(*standing.mark.score);
            ++counts.at(static_cast<std::size_t>(std::min(scores.back() / width, bands - 1.0)));
        }
    }
    if (scores.empty()) {
        return {};
    }
    const std::size_t count = scores.size();
    chart::BarChart histogram = {
        .title = "Marks",
        .subtitle = fmt::format(
            "Of the {} who handed in and have a mark: mean {}, median {}.", count,
            format_marks(std::reduce(scores.begin(), scores.end()) / static_cast<double>(count)),
            format_marks(median(scores))),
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

Markup outcome_chart(const Overview& overview) {
    chart::BarChart tally = {.title = "Outcomes",
                             .subtitle = "Each student counts once, by their first failure.",
                             .axis = {"students", chart::Unit::count}};
    for (const auto& [count, outcome] : overview.outcomes()) {
        tally.bars.push_back({outcome, static_cast<double>(count)});
    }
    return draw(tally);
}

Markup most_failed(const Overview& overview) {
    std::vector<std::pair<std::string, Overview::Failures>> cases(overview.failures.begin(),
                                                                  overview.failures.end());
    std::ranges::sort(cases, {},
                      [](const auto& one) { return std::pair(-one.second.students, one.first); });
    cases.resize(std::min(cases.size(), most_cases_shown));
    Table table = {{"case", "students", "mostly", "about"}};
    for (const auto& [name, failures] : cases) {
        const auto commonest = std::ranges::max_element(
            failures.verdicts, {}, [](const auto& entry) { return entry.second; });
        table.push_back({name, std::to_string(failures.students),
                         std::string(name_of(commonest->first)), failures.about});
    }
    return html_table(table);
}

std::vector<Fields> ranking(const std::vector<Standing>& standings) {
    std::multimap<double, const Student*> by_ratio;
    for (const Standing& standing : standings) {
        if (standing.ratio) {
            by_ratio.emplace(*standing.ratio, standing.student);
        }
    }
    std::vector<Fields> rows;
    for (const auto& [ratio, student] : by_ratio) {
        rows.push_back(naming(*student, {{"place", std::to_string(rows.size() + 1)},
                                         {"ratio", fmt::format("{:.2f}", ratio)}}));
    }
    return rows;
}

}  // namespace

std::string address_of(const fs::path& path) {
    std::string address;
    for (const char byte : path.string()) {
        const auto code = static_cast<unsigned char>(byte);
        address += std::isalnum(code) != 0 || byte == '/' ? std::string(1, byte)
                                                          : fmt::format("%{:02X}", code);
    }
    return address;
}

std::string Overview::to_page(const std::string& title, const std::vector<std::string>& warnings,
                              const Markup& resemblances) const {
    std::vector<Fields> everyone;
    for (const Standing& standing : standings) {
        const bool is_open = !standing.mark.score && !rules.practice;
        everyone.push_back(naming(*standing.student,
                                  {{"outcome", html_badge(outcome_of(standing), standing.verdict)},
                                   {"marks", is_open ? "open" : format_marks(standing.mark.score)},
                                   {"late", standing.mark.lateness}}));
    }
    const std::vector<Fields> looks = worth_a_look(*this);
    const std::vector<Fields> by_speed = ranking(standings);
    const Fields fields = {{"warnings", html_notes(warnings, "open")},
                           {"charts", distribution(*this) + outcome_chart(*this)},
                           {"has_concerns", !looks.empty()},
                           {"concerns", looks},
                           {"resemblances", resemblances},
                           {"most_failed", most_failed(*this)},
                           {"has_ranking", !by_speed.empty()},
                           {"ranking", by_speed},
                           {"everyone", everyone}};
    return html_page(title, summary(), render(embedded::overview_page_html, fields));
}

}  // namespace strand::classroom
