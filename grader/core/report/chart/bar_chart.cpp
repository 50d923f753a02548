#include <algorithm>
#include <cmath>

#include "grader/core/report/chart/canvas.hpp"

namespace strand::chart {
namespace {

constexpr double roomy_row = 24;
/// With more bars than these, the rows share the height of that many, and only some are named.
constexpr std::size_t most_roomy_rows = 20;
constexpr double most_width_for_names = 0.36;

/// The bar's interval, or just its value if it has none that can be drawn.
Interval extent_of(const Bar& bar, const Axis& axis) {
    const bool fits =
        bar.interval && axis.admits(bar.interval->low) && axis.admits(bar.interval->high);
    return fits ? *bar.interval : Interval{bar.value, bar.value};
}

std::string tooltip_of(const Bar& bar, Unit unit) {
    std::string text = bar.name + ": " + format_value(bar.value, unit);
    if (bar.interval) {
        text += " (" + format_value(bar.interval->low, unit) + " to " +
                format_value(bar.interval->high, unit) + ")";
    }
    return text;
}

Markup shapes_of(const Bar& bar, const Axis& axis, const Ruler& ruler, double y, double row) {
    const std::string classes = classes_of(bar.look, bar.colour);
    const double end = ruler.place(bar.value);
    Markup whisker;
    if (const Interval extent = extent_of(bar, axis); extent.low < extent.high) {
        const double low = ruler.place(extent.low);
        const double high = ruler.place(extent.high);
        const double cap = row / 5;
        whisker = svg_line(
            {{low, y - cap}, {low, y + cap}, {low, y}, {high, y}, {high, y - cap}, {high, y + cap}},
            "ink");
    }
    if (axis.scale != Scale::linear) {
        return svg_line({{ruler.from, y}, {ruler.to, y}}, "grid") + whisker +
               svg_marker({end, y}, 0, classes);
    }
    const double zero = ruler.place(0);
    const double thickness = 0.7 * row;
    const double length = std::max(std::abs(end - zero), bar.value == 0 ? 0.0 : 1.0);
    return svg_box({std::min(zero, end), y - thickness / 2}, length, thickness, classes) + whisker;
}

/// Each name has a line of its own above the bars, so that close thresholds do not collide.
void add_thresholds(const std::vector<Threshold>& thresholds, const Ruler& ruler, double top,
                    double bottom, Canvas& canvas) {
    Markup names;
    double y = top + line_height / 2;
    for (const Threshold& threshold : thresholds) {
        const double x = ruler.place(threshold.value);
        const bool fits_right = x + text_width(threshold.name) < ruler.to;
        canvas.add(svg_line({{x, y - line_height / 3}, {x, bottom}}, "guide"));
        names += svg_text({fits_right ? x + 5 : x - 5, y}, threshold.name,
                          fits_right ? "faint halo" : "faint halo end");
        y += line_height;
    }
    canvas.add(names);
}

}  // namespace

Markup draw(const BarChart& chart) {
    const Axis& axis = chart.axis;
    std::vector<Bar> bars = chart.bars;
    std::vector<Threshold> thresholds = chart.thresholds;
    const std::size_t left_out =
        std::erase_if(bars, [&](const Bar& bar) { return !axis.admits(bar.value); });
    std::erase_if(thresholds, [&](const Threshold& one) { return !axis.admits(one.value); });
    if (bars.empty()) {
        return {};
    }
    std::vector<double> values;
    double names_width = 0;
    double values_width = 0;
    for (const Bar& bar : bars) {
        const Interval extent = extent_of(bar, axis);
        values.insert(values.end(), {bar.value, extent.low, extent.high});
        names_width = std::max(names_width, text_width(bar.name));
        values_width = std::max(values_width, text_width(format_value(bar.value, axis.unit)));
    }
    for (const Threshold& threshold : thresholds) {
        values.push_back(threshold.value);
    }
    names_width = std::min(names_width, most_width_for_names * full_width);
    const Ruler ruler = ruler_across(axis, values, names_width + 2 * margin,
                                     full_width - values_width - 2 * margin);

    Canvas canvas(chart.title, chart.subtitle);
    const std::size_t named_every = (bars.size() + most_roomy_rows - 1) / most_roomy_rows;
    const double row = roomy_row / static_cast<double>(named_every);
    const double thresholds_top = canvas.bottom();
    canvas.grow(line_height * static_cast<double>(thresholds.size()));
    const double top = canvas.bottom();
    canvas.grow(row * static_cast<double>(bars.size()));
    const double bottom = canvas.bottom();
    canvas.add_axis(axis, ruler, top);

    for (std::size_t i = 0; i < bars.size(); ++i) {
        const Bar& bar = bars[i];
        const double y = top + row * (static_cast<double>(i) + 0.5);
        const char* const classes = bar.look == Look::bold ? "end bold" : "end";
        Markup shapes = shapes_of(bar, axis, ruler, y, row);
        if (i % named_every == 0) {
            shapes += svg_text({ruler.from - 8, y}, shortened(bar.name, names_width), classes);
        }
        if (named_every == 1) {
            shapes +=
                svg_text({full_width - margin, y}, format_value(bar.value, axis.unit), classes);
        }
        canvas.add(with_tooltip(tooltip_of(bar, axis.unit), shapes));
    }
    add_thresholds(thresholds, ruler, thresholds_top, bottom, canvas);
    return canvas.svg(left_out);
}

}  // namespace strand::chart
