#include <algorithm>

#include "grader/core/report/chart/canvas.hpp"

namespace strand::chart {
namespace {

constexpr double plot_height = 200;
constexpr int most_rows_of_grid = 6;
/// More markers than these would hide their line.
constexpr std::size_t most_markers = 40;

Markup marker_of(const Series& series, Point place) {
    return series.look == Look::guide
               ? Markup()
               : svg_marker(place, series.colour, classes_of(series.look, series.colour));
}

void add_legend(const std::vector<Series>& all, Canvas& canvas) {
    constexpr double sample = 22;
    constexpr double gap = 5;
    double x = margin;
    for (const Series& series : all) {
        const std::string name = shortened(series.name, full_width - 4 * margin - sample);
        const double needed = sample + gap + text_width(name);
        if (x > margin && x + needed > full_width - margin) {
            canvas.grow(line_height);
            x = margin;
        }
        const double y = canvas.bottom() + line_height / 2;
        const Markup line = !series.is_joined ? Markup()
                                              : svg_line({{x, y}, {x + sample, y}},
                                                         classes_of(series.look, series.colour));
        canvas.add(with_tooltip(
            series.name,
            line + marker_of(series, {x + sample / 2, y}) +
                svg_text({x + sample + gap, y}, name, series.look == Look::bold ? "bold" : "")));
        x += needed + margin;
    }
    canvas.grow(line_height + gap);
}

Markup plotted(const Series& series, const LineChart& chart, const Ruler& across, const Ruler& up) {
    std::vector<Point> places;
    Markup markers;
    for (const Point& point : series.points) {
        places.push_back({across.place(point.x), up.place(point.y)});
        if (series.points.size() <= most_markers || !series.is_joined) {
            markers +=
                with_tooltip(series.name + ": " + format_value(point.y, chart.y.unit) + " at " +
                                 chart.x.label + " " + format_value(point.x, chart.x.unit),
                             marker_of(series, places.back()));
        }
    }
    if (!series.is_joined) {
        return markers;
    }
    return with_tooltip(series.name, svg_line(places, classes_of(series.look, series.colour))) +
           markers;
}

}  // namespace

Markup draw(const LineChart& chart) {
    std::size_t left_out = 0;
    std::vector<Series> all = chart.series;
    std::vector<double> xs;
    std::vector<double> ys;
    for (Series& series : all) {
        left_out += std::erase_if(series.points, [&](Point point) {
            return !chart.x.admits(point.x) || !chart.y.admits(point.y);
        });
        std::ranges::sort(series.points, {}, &Point::x);
        std::ranges::transform(series.points, std::back_inserter(xs), &Point::x);
        std::ranges::transform(series.points, std::back_inserter(ys), &Point::y);
    }
    std::erase_if(all, [](const Series& series) { return series.points.empty(); });
    if (all.empty()) {
        return {};
    }
    Canvas canvas(chart.title, chart.subtitle);
    add_legend(all, canvas);
    canvas.write(caption_of(chart.y));

    const double top = canvas.bottom() + margin;
    canvas.grow(margin + plot_height);
    const Ruler up(chart.y, ys, most_rows_of_grid, canvas.bottom(), top);
    double left = 0;
    for (const double tick : up.ticks) {
        left = std::max(left, 2 * margin + text_width(format_value(tick, chart.y.unit)));
    }
    const Ruler across = ruler_across(chart.x, xs, left, full_width - 2 * margin);
    for (const double tick : up.ticks) {
        const double y = up.place(tick);
        canvas.add(svg_line({{across.from, y}, {across.to, y}}, "grid"));
        canvas.add(svg_text({left - 8, y}, format_value(tick, chart.y.unit), "faint end"));
    }
    canvas.add_axis(chart.x, across, top);

    // What matters most goes on top.
    for (const Look look : {Look::guide, Look::plain, Look::bold}) {
        for (const Series& series : all) {
            canvas.add(series.look == look ? plotted(series, chart, across, up) : Markup());
        }
    }
    return canvas.svg(left_out);
}

}  // namespace strand::chart
