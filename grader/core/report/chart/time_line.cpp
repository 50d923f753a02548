#include <algorithm>

#include "grader/core/report/chart/canvas.hpp"

namespace strand::chart {
namespace {

constexpr double lane_height = 20;
constexpr double thinnest_span = 0.7;

Markup shape_of(const Span& span, Unit unit, const Ruler& ruler, double y) {
    const auto [start, end] = span.extent;
    const double thickness = 0.7 * lane_height;
    const Markup box = svg_box({ruler.place(start), y - thickness / 2},
                               std::max(ruler.place(end) - ruler.place(start), thinnest_span),
                               thickness, classes_of(Look::plain, span.colour));
    return span.name.empty()
               ? box
               : with_tooltip(span.name + ": " + format_value(end - start, unit), box);
}

}  // namespace

Markup draw(const TimeLine& chart) {
    std::vector<Lane> lanes = chart.lanes;
    std::vector<double> values;
    std::size_t left_out = 0;
    double names_width = 0;
    double remarks_width = 0;
    double height = 0;
    for (Lane& lane : lanes) {
        left_out += std::erase_if(lane.spans, [&](const Span& span) {
            const auto [start, end] = span.extent;
            return !chart.axis.admits(start) || !chart.axis.admits(end) || end < start;
        });
        for (const Span& span : lane.spans) {
            values.insert(values.end(), {span.extent.low, span.extent.high});
        }
        names_width = std::min(std::max(names_width, text_width(lane.name)), full_width / 3);
        remarks_width = std::min(std::max(remarks_width, text_width(lane.remark)), full_width / 5);
        height += lane.heading.empty() ? lane_height : 2 * lane_height;
    }
    if (values.empty()) {
        return {};
    }
    const Ruler ruler = ruler_across(chart.axis, values, names_width + 2 * margin,
                                     full_width - remarks_width - 2 * margin);

    Canvas canvas(chart.title, chart.subtitle);
    const double top = canvas.bottom();
    canvas.grow(height);
    canvas.add_axis(chart.axis, ruler, top);
    double y = top + lane_height / 2;
    for (const Lane& lane : lanes) {
        if (!lane.heading.empty()) {
            canvas.add(svg_text({margin, y}, shortened(lane.heading, full_width - 2 * margin),
                                "bold halo"));
            y += lane_height;
        }
        canvas.add(svg_text({ruler.from - 8, y}, shortened(lane.name, names_width), "end"));
        canvas.add(
            svg_text({full_width - margin, y}, shortened(lane.remark, remarks_width), "end"));
        for (const Span& span : lane.spans) {
            canvas.add(shape_of(span, chart.axis.unit, ruler, y));
        }
        y += lane_height;
    }
    return canvas.svg(left_out);
}

}  // namespace strand::chart
