#include "grader/apps/server/pages/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "grader/apps/server/pages/login.html.hpp"
#include "grader/apps/server/pages/pages.hpp"
#include "grader/apps/server/pages/server.css.hpp"
#include "grader/core/report/chart/chart.hpp"

namespace strand::server {
namespace {

Markup server_style() {
    return Markup::trusted(fmt::format("<style>{}</style>\n", embedded::server_css));
}

Markup linked(const std::string& path, Number number, const Markup& content) {
    return Markup::trusted(
        fmt::format("<a href=\"{}{}\">{}</a>", Markup(path).source(), number, content.source()));
}

chart::LineChart speed_chart(const Call& call, const Assignment& assignment,
                             const std::vector<const Entry*>& timed) {
    constexpr double hour_seconds = 3600;
    const double first = timed.back()->time;
    const double span = timed.front()->time - first;
    const auto [unit, seconds] = span > 2 * day_seconds    ? std::pair("days", day_seconds)
                                 : span > 2 * hour_seconds ? std::pair("hours", hour_seconds)
                                                           : std::pair("minutes", 60.0);
    chart::LineChart chart = {
        .title = assignment.name,
        .subtitle = fmt::format("Lower is faster. Up to {:g} earns all marks for speed.",
                                assignment.speed.full_at),
        .x = {fmt::format("{} since the first timing", unit)},
        .y = {"time over the target's", chart::Unit::times, chart::Scale::log},
        .series = {{"solution", {}, chart::Look::bold}}};
    for (const Entry* entry : timed) {
        chart.series[0].points.push_back(
            {(entry->time - first) / seconds, entry->ratio.value_or(0)});
    }
    for (const auto& [rung, ratio] : call.queue.rung_speeds(assignment)) {
        const bool is_target = rung == assignment.speed.target;
        chart.series.push_back({is_target ? rung + " (target)" : rung,
                                {{0, ratio}, {std::max(1.0, span / seconds), ratio}},
                                is_target ? chart::Look::guide : chart::Look::plain,
                                chart.series.size()});
    }
    return chart;
}

}  // namespace

Markup navigation(const Call& call) {
    return server_style() +
           render(
               "<nav><a href=\"/\">My work</a><a href=\"/leaderboard\">Leaderboard</a>"
               "{{#is_staff}}<a href=\"/staff\">Staff</a><a href=\"/staff/roster/1\">People</a>"
               "{{/is_staff}}{{{leave.html}}}</nav>\n",
               {{"is_staff", call.person.is_staff}, {"leave", button(call, "/logout", "Log out")}});
}

Response html_response(std::string page, Status status) {
    return {status, "text/html; charset=utf-8", std::move(page)};
}

Response page_of(const Call& call, const std::string& title, const std::string& subtitle,
                 const Markup& body) {
    return html_response(html_page(title, subtitle, navigation(call) + body));
}

Response login_page(const std::string& course, const std::string& complaint, Status status) {
    const Markup said = complaint.empty() ? Markup() : html_notes({complaint}, "open");
    return html_response(
        html_page(course.empty() ? "Strand" : course, "",
                  server_style() + render(embedded::login_html, {{"complaint", said}})),
        status);
}

Response refusal_as_page(const Refusal& refusal) {
    std::string sentence = refusal.what();
    sentence[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(sentence[0])));
    if (refusal.status == unauthorized) {
        return login_page("", sentence, unauthorized);
    }
    return html_response(
        html_page("That did not work", "",
                  html_notes({sentence}, "open") +
                      Markup::trusted("<p><a href=\"/\">To the front page</a></p>\n")),
        refusal.status);
}

Response redirect_to(const std::string& path) {
    return {.status = see_other, .headers = {{"Location", path}}};
}

Markup link_to(const std::string& path, Number number, const std::string& text) {
    return linked(path, number, Markup(text));
}

Markup heading(const std::string& text) {
    return render("<h2>{{text}}</h2>\n", {{"text", text}});
}

Markup button(const Call& call, const std::string& path, const std::string& label,
              const std::string& name, const std::string& value) {
    return render(
        "<form method=\"post\" action=\"{{path}}\"><input type=\"hidden\" name=\"key\" "
        "value=\"{{key}}\">{{#name}}<input type=\"hidden\" name=\"{{name}}\" value=\"{{value}}\">"
        "{{/name}}<button>{{label}}</button></form>\n",
        {{"path", path},
         {"key", call.form_key},
         {"name", name},
         {"value", value},
         {"label", label}});
}

Markup table_of(const std::vector<std::string>& header,
                const std::vector<std::vector<Markup>>& rows) {
    if (rows.empty()) {
        return {};
    }
    std::string html = "<div class=\"table\"><table>\n<tr>";
    for (const std::string& name : header) {
        html += "<th>" + Markup(name).source() + "</th>";
    }
    for (const std::vector<Markup>& row : rows) {
        html += "</tr>\n<tr>";
        for (const Markup& cell : row) {
            html +=
                (&cell == &row.back() ? "<td class=\"prose\">" : "<td>") + cell.source() + "</td>";
        }
    }
    return Markup::trusted(html + "</tr>\n</table></div>\n");
}

Markup time_cell(const Call& call, double time) {
    return Markup(format_moment(moment_of(time), call.syllabus.settings.time_zone));
}

std::string roughly(double seconds) {
    constexpr double minute = 60;
    constexpr double hour = 3600;
    return seconds < 2 * minute        ? fmt::format("{:.0f} s", seconds)
           : seconds < 2 * hour        ? fmt::format("{:.0f} min", seconds / minute)
           : seconds < 2 * day_seconds ? fmt::format("{:.0f} hours", seconds / hour)
                                       : fmt::format("{:.0f} days", seconds / day_seconds);
}

std::string ratio_text(double ratio) {
    return chart::format_value(ratio, chart::Unit::times);
}

std::string kind_of(const Entry& entry) {
    return entry.wish.is_bench        ? "bench"
           : entry.is_background      ? "background check"
           : entry.wish.cases.empty() ? "check"
                                      : "some cases";
}

Markup outcome_cell(const Entry& entry) {
    const std::optional<Verdict> verdict = verdict_named(entry.verdict);
    return verdict ? linked("/reports/", entry.number, html_badge(entry.verdict, *verdict))
                   : Markup(name_of(entry.state));
}

Markup marks_cell(const Entry& entry) {
    return Markup(entry.score && entry.max_score > 0 ? marks_out_of(*entry.score, entry.max_score)
                                                     : "");
}

Markup speed_charts(const Call& call, const std::vector<Entry>& entries) {
    Markup charts;
    for (const Offer& offer : call.syllabus.offers) {
        std::vector<const Entry*> timed;
        for (const Entry& entry : entries) {
            if (entry.ratio && entry.assignment == offer.assignment.name) {
                timed.push_back(&entry);
            }
        }
        charts += timed.empty() ? Markup() : draw(speed_chart(call, offer.assignment, timed));
    }
    return render(
        "{{#charts}}<h2>Speed</h2><div class=\"charts\">{{{charts.html}}}</div>\n{{/charts}}",
        {{"charts", charts}});
}

}  // namespace strand::server
