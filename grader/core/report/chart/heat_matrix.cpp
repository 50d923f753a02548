#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/core/report/chart/canvas.hpp"

namespace strand::chart {
namespace {

constexpr std::size_t most_blocks = 32;
constexpr int shades = 5;
constexpr int first_dark_shade = 4;

/// The matrix with runs of `span` rows and columns merged into `order` blocks. A block shows its
/// largest entry: a sum would make the smaller blocks at the edge look lighter.
std::vector<double> blocks_of(const HeatMatrix& chart, std::size_t span, std::size_t order) {
    std::vector<double> blocks(order * order);
    for (std::size_t i = 0; i < chart.values.size(); ++i) {
        double& block = blocks[i / chart.order / span * order + i % chart.order / span];
        block = std::isfinite(chart.values[i]) ? std::max(block, chart.values[i]) : block;
    }
    return blocks;
}

/// "3", or "32-47".
std::string name_of_block(std::size_t block, std::size_t span, std::size_t entries) {
    const std::size_t first = block * span;
    const std::size_t last = std::min(first + span, entries) - 1;
    return std::to_string(first) + (first == last ? "" : "-" + std::to_string(last));
}

/// Only 0 has shade 0, so that the smallest amount still shows.
int shade_of(double value, double largest) {
    return value > 0 ? std::max(1, static_cast<int>(std::ceil(value / largest * shades))) : 0;
}

/// In a narrow cell the unit goes below the number, and in a narrower one there is no text.
Markup cell_text(Point middle, double width, const std::string& value, int shade) {
    const char* const classes = shade >= first_dark_shade ? "middle inverse" : "middle";
    const std::size_t space = value.find(' ');
    if (width < text_width("9.99") + 4) {
        return {};
    }
    if (width >= text_width("9.99 MB") + 8 || space == std::string::npos) {
        return svg_text(middle, value, classes);
    }
    return svg_text({middle.x, middle.y - 7}, value.substr(0, space), classes) +
           svg_text({middle.x, middle.y + 6}, value.substr(space + 1), classes);
}

void add_key(const std::string& largest, Canvas& canvas) {
    constexpr double swatch = 22;
    const double y = canvas.bottom() + margin + line_height / 2;
    double x = margin;
    const auto add_swatch = [&](int shade) {
        canvas.add(svg_box({x, y - 6}, swatch - 1, 12, "h" + std::to_string(shade)));
        x += swatch;
    };
    const auto add_words = [&](const std::string& words) {
        canvas.add(svg_text({x + 4, y}, words, "faint"));
        x += text_width(words) + 2 * margin;
    };
    add_swatch(0);
    add_words("none");
    for (int shade = 1; shade <= shades; ++shade) {
        add_swatch(shade);
    }
    add_words("in fifths, up to " + largest);
    canvas.grow(margin + line_height);
}

}  // namespace

Markup draw(const HeatMatrix& chart) {
    if (chart.order == 0 || chart.values.size() != chart.order * chart.order) {
        return {};
    }
    const std::size_t span = (chart.order + most_blocks - 1) / most_blocks;
    const std::size_t order = (chart.order + span - 1) / span;
    const std::vector<double> blocks = blocks_of(chart, span, order);
    const double largest = std::ranges::max(blocks);
    const auto count = static_cast<double>(order);
    const double number_width = text_width(std::to_string(chart.order - 1));
    const double left = 2 * margin + std::max(number_width, text_width(chart.rows));
    const double cell_width = std::min(90.0, (full_width - margin - left) / count);
    const double cell_height = std::min(36.0, cell_width);
    const auto numbered_every =
        static_cast<std::size_t>(std::ceil((number_width + 6) / cell_height));

    Canvas canvas(chart.title, chart.subtitle);
    canvas.add(svg_text({left + cell_width * count / 2, canvas.bottom() + line_height / 2},
                        chart.columns, "faint middle"));
    canvas.grow(2 * line_height);
    const double top = canvas.bottom();
    canvas.add(svg_text({left - 6, top - line_height / 2}, chart.rows, "faint end"));
    const auto middle_of = [&](std::size_t row, std::size_t column) {
        return Point{left + cell_width * (static_cast<double>(column) + 0.5),
                     top + cell_height * (static_cast<double>(row) + 0.5)};
    };
    for (std::size_t i = 0; i < order; i += numbered_every) {
        const std::string number = std::to_string(i * span);
        canvas.add(svg_text({middle_of(i, i).x, top - line_height / 2}, number, "middle"));
        canvas.add(svg_text({left - 6, middle_of(i, i).y}, number, "end"));
    }
    for (std::size_t row = 0; row < order; ++row) {
        for (std::size_t column = 0; column < order; ++column) {
            const Point middle = middle_of(row, column);
            const int shade = shade_of(blocks[row * order + column], largest);
            const std::string value = format_value(blocks[row * order + column], chart.unit);
            Markup cell = svg_box({middle.x - cell_width / 2, middle.y - cell_height / 2},
                                  cell_width - 1, cell_height - 1, "h" + std::to_string(shade));
            cell += shade > 0 ? cell_text(middle, cell_width, value, shade) : Markup();
            const std::string tooltip =
                fmt::format("{} {} {} {}: {}", chart.rows, name_of_block(row, span, chart.order),
                            chart.columns, name_of_block(column, span, chart.order), value);
            canvas.add(with_tooltip(tooltip, cell));
        }
    }
    canvas.grow(cell_height * count);
    if (largest > 0) {
        add_key(format_value(largest, chart.unit), canvas);
    }
    if (span > 1) {
        canvas.write(fmt::format("A cell shows the largest of {0} × {0} entries.", span));
    }
    return canvas.svg();
}

}  // namespace strand::chart
