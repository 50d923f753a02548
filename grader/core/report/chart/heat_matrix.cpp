#include <algorithm>
#include <cmath>

#include "grader/core/report/chart/canvas.hpp"

namespace strand::chart {
namespace {

constexpr std::size_t most_blocks = 32;
constexpr int shades = 5;
constexpr int first_dark_shade = 4;

/// The matrix with runs of `span` rows and columns merged. A block shows its largest entry: a sum
/// would make the smaller blocks at the edge look lighter.
class Blocks {
public:
    explicit Blocks(const HeatMatrix& chart)
        : order_(chart.order),
          span_((order_ + most_blocks - 1) / most_blocks),
          count_((order_ + span_ - 1) / span_),
          values_(count_ * count_) {
        for (std::size_t i = 0; i < chart.values.size(); ++i) {
            double& block = values_[i / order_ / span_ * count_ + i % order_ / span_];
            block = std::isfinite(chart.values[i]) ? std::max(block, chart.values[i]) : block;
        }
    }

    [[nodiscard]] std::size_t span() const { return span_; }
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] double largest() const { return std::ranges::max(values_); }
    [[nodiscard]] double at(std::size_t row, std::size_t column) const {
        return values_[row * count_ + column];
    }

    /// "3", or "32-47".
    [[nodiscard]] std::string name(std::size_t block) const {
        const std::size_t first = block * span_;
        const std::size_t last = std::min(first + span_, order_) - 1;
        return std::to_string(first) + (first == last ? "" : "-" + std::to_string(last));
    }

private:
    std::size_t order_;
    std::size_t span_;
    std::size_t count_;
    std::vector<double> values_;
};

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
    const Blocks blocks(chart);
    const double largest = blocks.largest();
    const auto count = static_cast<double>(blocks.count());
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
    for (std::size_t i = 0; i < blocks.count(); i += numbered_every) {
        const std::string number = std::to_string(i * blocks.span());
        canvas.add(svg_text({middle_of(i, i).x, top - line_height / 2}, number, "middle"));
        canvas.add(svg_text({left - 6, middle_of(i, i).y}, number, "end"));
    }
    for (std::size_t row = 0; row < blocks.count(); ++row) {
        for (std::size_t column = 0; column < blocks.count(); ++column) {
            const Point middle = middle_of(row, column);
            const int shade = shade_of(blocks.at(row, column), largest);
            const std::string value = format_value(blocks.at(row, column), chart.unit);
            Markup cell = svg_box({middle.x - cell_width / 2, middle.y - cell_height / 2},
                                  cell_width - 1, cell_height - 1, "h" + std::to_string(shade));
            cell += shade > 0 ? cell_text(middle, cell_width, value, shade) : Markup();
            canvas.add(with_tooltip(chart.rows + " " + blocks.name(row) + " " + chart.columns +
                                        " " + blocks.name(column) + ": " + value,
                                    cell));
        }
    }
    canvas.grow(cell_height * count);
    if (largest > 0) {
        add_key(format_value(largest, chart.unit), canvas);
    }
    if (blocks.span() > 1) {
        const std::string span = std::to_string(blocks.span());
        canvas.write("A cell shows the largest of " + span + " × " + span + " entries.");
    }
    return canvas.svg();
}

}  // namespace strand::chart
