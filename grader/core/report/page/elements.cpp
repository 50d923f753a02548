#include "grader/core/report/page/elements.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/core/report/chart/chart.hpp"
#include "grader/core/report/page/style.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

/// A column with a longer cell may wrap.
constexpr std::size_t longest_unbroken_cell = 32;

std::string_view class_of_column(const Table& table, std::size_t column) {
    bool is_numeric = column > 0;
    for (auto row = table.begin() + 1; row != table.end(); ++row) {
        const std::string& cell = row->at(column);
        if (cell.size() > longest_unbroken_cell) {
            return "prose";
        }
        is_numeric = is_numeric && (cell.empty() || cell.find_first_of("-0123456789") == 0);
    }
    return is_numeric ? "number" : "";
}

}  // namespace

std::string html_page(std::string_view title, std::string_view subtitle, std::string_view html) {
    return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}{2}</style>
<main>
<h1>{0}</h1>
{3}{4}</main>
</html>
)",
                       escape_html(title), chart::style(), page_style,
                       html_paragraph(subtitle, "subtitle"), html);
}

std::string html_element(std::string_view tag, std::string_view html, std::string_view classes) {
    const std::string attribute = classes.empty() ? "" : fmt::format(R"( class="{}")", classes);
    return fmt::format("<{0}{1}>{2}</{0}>", tag, attribute, html);
}

std::string html_paragraph(std::string_view text, std::string_view classes) {
    if (text.empty()) {
        return "";
    }
    if (std::ranges::count(text, '`') % 2 != 0) {
        return html_element("p", escape_html(text), classes) + "\n";
    }
    std::string html;
    bool is_code = false;
    for (const std::string_view piece : split(text, '`')) {
        html += is_code ? html_element("code", escape_html(piece)) : escape_html(piece);
        is_code = !is_code;
    }
    return html_element("p", html, classes) + "\n";
}

std::string html_block(std::string_view caption, std::string_view text, std::string_view classes) {
    return text.empty()
               ? ""
               : html_paragraph(caption) + html_element("pre", escape_html(text), classes) + "\n";
}

std::string html_section(std::string_view heading, std::string_view html) {
    return html.empty() ? "" : fmt::format("<h2>{}</h2>\n{}", escape_html(heading), html);
}

std::string html_folded(std::string_view summary_html, std::string_view html) {
    return html.empty()
               ? ""
               : fmt::format("<details><summary>{}</summary>\n{}</details>\n", summary_html, html);
}

std::string html_charts(std::string_view html, std::string_view explanation) {
    return html.empty()
               ? ""
               : html_paragraph(explanation, "aside") + html_element("div", html, "charts");
}

std::string_view tone_of(Verdict verdict) {
    if (verdict == Verdict::pass) {
        return "good";
    }
    return is_fault(verdict) ? "bad" : "open";
}

std::string html_badge(std::string_view text, std::string_view tone) {
    return html_element("strong", escape_html(text), "badge " + std::string(tone));
}

std::string html_badge(Verdict verdict) {
    return html_badge(name_of(verdict), tone_of(verdict));
}

std::string html_table(const Table& table, Cells cells) {
    if (table.size() < 2) {
        return "";
    }
    std::vector<std::string_view> classes(table[0].size());
    for (std::size_t column = 0; column < classes.size(); ++column) {
        classes[column] = class_of_column(table, column);
    }
    std::string rows;
    for (const auto& row : table) {
        std::string html;
        for (std::size_t column = 0; column < classes.size(); ++column) {
            const std::string& cell = row[column];
            const std::optional<Verdict> verdict = verdict_named(cell);
            html += html_element(&row == table.data() ? "th" : "td",
                                 cells == Cells::html ? cell
                                 : verdict            ? html_badge(*verdict)
                                                      : escape_html(cell),
                                 classes[column]);
        }
        rows += html_element("tr", html) + "\n";
    }
    return html_element("div", html_element("table", rows), "table") + "\n";
}

}  // namespace strand
