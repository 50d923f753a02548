// What all pages share.
#include <algorithm>

#include "grader/core/report/chart/chart.hpp"
#include "grader/core/report/html.hpp"
#include "grader/core/report/page/frame.html.hpp"
#include "grader/core/report/page/page.css.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

/// A column with a longer cell may wrap.
constexpr std::size_t longest_unbroken_cell = 32;

/// A page has hundreds of these, and a template for each would take most of a class's time.
Markup element(const std::string& tag, const std::string& classes, const Markup& content) {
    const std::string attribute = classes.empty() ? "" : " class=\"" + classes + "\"";
    return Markup::trusted("<" + tag + attribute + ">" + content.source() + "</" + tag + ">");
}

std::string class_of_column(const Table& table, std::size_t column) {
    // What a case is about often starts with a number, as in "6 short reads".
    bool is_numeric = column > 0 && table[0][column] != "about";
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

std::string html_page(const std::string& title, const std::string& subtitle, const Markup& body) {
    const Markup style = chart::style() + Markup::trusted(std::string(embedded::page_css));
    const Fields fields = {
        {"title", title}, {"subtitle", subtitle}, {"style", style}, {"body", body}};
    return render(embedded::frame_html, fields).source();
}

Markup html_prose(std::string_view text) {
    if (std::ranges::count(text, '`') % 2 != 0) {
        return Markup(text);
    }
    Markup html;
    bool is_code = false;
    for (const std::string_view piece : split(text, '`')) {
        html += is_code ? element("code", "", Markup(piece)) : Markup(piece);
        is_code = !is_code;
    }
    return html;
}

Markup html_notes(const std::vector<std::string>& notes, const std::string& tone,
                  const std::string& label) {
    Markup html;
    for (const std::string& note : notes) {
        html += render("<p class=\"note {{tone}}\">{{{note.html}}}</p>\n",
                       {{"tone", tone}, {"note", html_prose(label + note)}});
    }
    return html;
}

Markup html_badge(std::string_view text, Verdict verdict) {
    return element("strong", "badge " + tone_of(verdict), Markup(text));
}

Markup html_table(const Table& table) {
    if (table.size() < 2) {
        return {};
    }
    std::vector<std::string> classes;
    while (classes.size() < table[0].size()) {
        classes.push_back(class_of_column(table, classes.size()));
    }
    Markup rows = Markup("\n");
    for (const auto& row : table) {
        Markup cells;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string& cell = row[column];
            const std::optional<Verdict> verdict = verdict_named(cell);
            cells += element(&row == table.data() ? "th" : "td", classes.at(column),
                             verdict ? html_badge(cell, *verdict) : Markup(cell));
        }
        rows += element("tr", "", cells) + Markup("\n");
    }
    return element("div", "table", element("table", "", rows)) + Markup("\n");
}

}  // namespace strand
