#include "grader/core/report/chart/canvas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <type_traits>

#include "grader/core/report/chart/chart.css.hpp"
#include "grader/support/text.hpp"

namespace strand::chart {
namespace {

constexpr double letter_width = 7;
constexpr double title_magnification = 1.25;
constexpr std::size_t colours = 8;

/// A number for element() stays as it is. Text becomes Markup, and so is escaped.
auto for_svg(const auto& argument) {
    if constexpr (std::is_arithmetic_v<std::remove_cvref_t<decltype(argument)>>) {
        return argument;
    } else {
        return std::string(Markup(argument).source());
    }
}

/// A chart has too many shapes to fill a template for each.
template <class... Arguments>
Markup element(fmt::format_string<decltype(for_svg(Arguments()))...> format,
               const Arguments&... arguments) {
    return Markup::trusted(fmt::format(format, for_svg(arguments)...));
}

/// Where each character of UTF-8 text starts.
std::vector<std::size_t> letter_starts(std::string_view text) {
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if ((static_cast<unsigned char>(text[i]) & 0xC0U) != 0x80U) {
            starts.push_back(i);
        }
    }
    return starts;
}

std::vector<std::string> wrapped(std::string_view text, double width) {
    std::vector<std::string> lines;
    for (const std::string_view word : split(text, ' ')) {
        if (!lines.empty() && text_width(lines.back()) + letter_width + text_width(word) <= width) {
            lines.back().append(" ").append(word);
        } else {
            lines.push_back(shortened(word, width));
        }
    }
    return lines;
}

}  // namespace

double text_width(std::string_view text) {
    return letter_width * static_cast<double>(letter_starts(text).size());
}

std::string shortened(std::string_view text, double width) {
    const std::vector<std::size_t> starts = letter_starts(text);
    const auto room = static_cast<std::size_t>(std::max(3.0, width / letter_width));
    if (starts.size() <= room) {
        return std::string(text);
    }
    // A path's end tells more than its start.
    const std::size_t head = (room - 1) / 3;
    const std::size_t tail = room - 1 - head;
    return std::string(text.substr(0, starts[head]))
        .append("…")
        .append(text.substr(starts[starts.size() - tail]));
}

std::string classes_of(Look look, std::size_t colour) {
    if (look == Look::guide) {
        return "guide";
    }
    return "c" + std::to_string(colour % colours) + (look == Look::bold ? " bold" : "");
}

Markup with_tooltip(std::string_view tooltip, const Markup& shapes) {
    return element("<g><title>{}</title>{}</g>\n", tooltip, shapes);
}

Markup svg_text(Point at, std::string_view text, std::string_view classes) {
    constexpr double middle_to_baseline = 4;
    return element(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", at.x,
                   at.y + middle_to_baseline, classes, text);
}

Markup svg_line(const std::vector<Point>& points, std::string_view classes) {
    std::string places;
    for (const Point& point : points) {
        places += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
    }
    return element(R"(<polyline points="{}" class="{}"/>)", trim(places), classes);
}

Markup svg_box(Point corner, double width, double height, std::string_view classes) {
    return element(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" class="{}"/>)",
                   corner.x, corner.y, width, height, classes);
}

Markup svg_marker(Point at, std::size_t shape, std::string_view classes) {
    constexpr std::array outlines = {
        "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",        // circle
        "m-4-4h8v8h-8z",                                      // square
        "m0-5.5l5.5 9.5h-11z",                                // triangle
        "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",                  // diamond
        "m0 5.5l5.5-9.5h-11z",                                // triangle on its tip
        "m-2-5.5h4v3.5h3.5v4h-3.5v3.5h-4v-3.5h-3.5v-4h3.5z",  // cross
        "m5.5 0l-9.5 5.5v-11z",                               // triangle to the right
        "m-5.5 0l9.5 5.5v-11z",                               // triangle to the left
    };
    static_assert(outlines.size() == colours, "Like colours must not share a shape.");
    return element(R"(<path d="M{:.1f} {:.1f}{}" class="{}"/>)", at.x, at.y,
                   outlines.at(shape % outlines.size()), classes);
}

Canvas::Canvas(std::string_view title, std::string_view subtitle) : title_(title) {
    write(title, "title", title_magnification);
    write(subtitle);
    grow(margin / 2);
}

void Canvas::write(std::string_view text, std::string_view classes, double magnification) {
    for (const std::string& line : wrapped(text, (full_width - 2 * margin) / magnification)) {
        add(svg_text({margin, bottom_ + line_height / 2}, line, classes));
        grow(line_height * magnification);
    }
}

void Canvas::add_axis(const Axis& axis, const Ruler& ruler, double top) {
    for (const double tick : ruler.ticks) {
        const double x = ruler.place(tick);
        add(svg_line({{x, top}, {x, bottom_ + 3}}, "grid"));
        add(svg_text({x, bottom_ + margin}, format_value(tick, axis.unit), "faint middle"));
    }
    grow(margin + line_height);
    const double middle = (ruler.from + ruler.to) / 2;
    add(svg_text({middle, bottom_}, shortened(caption_of(axis), 2 * (full_width - middle)),
                 "faint middle"));
    grow(line_height / 2);
}

Markup Canvas::svg(std::size_t left_out) {
    if (left_out > 0) {
        write("Left out, with no place on this scale: " + counted(left_out, "value") + ".");
    }
    const double height = bottom_ + margin;
    return element(R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" )"
                   R"(aria-label="{0}" width="{1:.0f}" height="{2:.0f}" )"
                   "viewBox=\"0 0 {1:.0f} {2:.0f}\">\n{3}\n{4}</svg>\n",
                   title_, full_width, height, svg_box({0, 0}, full_width, height, "paper"),
                   shapes_);
}

Markup style() {
    return Markup::trusted("\n" + std::string(embedded::chart_css));
}

std::string svg_file(const Markup& drawing) {
    std::string file = drawing.source();
    return file.empty()
               ? file
               : file.insert(file.find('>') + 1, "<style>" + style().source() + "</style>");
}

}  // namespace strand::chart
