/// \file
/// Charts as SVG that runs nothing and loads nothing, for light and dark surroundings.
///
///     const LineChart chart = {.title = "Time against size",
///                              .x = {"bases", Unit::count},
///                              .y = {"time", Unit::seconds, Scale::log},
///                              .series = {{"tuned", {{1e6, 0.002}, {2e6, 0.004}}}}};
///     write_file("time.svg", svg_file(draw(chart)));
///
/// All strings are plain text. A value that has no place on its axis, such as 0 on a logarithmic
/// one, is left out, and the chart says so.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/report/markup.hpp"

namespace strand::chart {

enum class Unit {
    number,   ///< "0.25", "1.5 G"
    count,    ///< The same, with ticks at whole numbers only.
    seconds,  ///< "12.3 ms"
    bytes,    ///< "4.1 MB", in powers of 1000
    times,    ///< "1.8×"
};

/// A linear axis always takes in 0.
enum class Scale { linear, log, log2 };

struct Axis {
    std::string label;
    Unit unit = Unit::number;
    Scale scale = Scale::linear;

    /// Whether `value` has a place on this axis.
    [[nodiscard]] bool admits(double value) const;
};

/// `value` to three significant digits.
std::string format_value(double value, Unit unit);

enum class Look {
    plain,
    bold,   ///< What the chart is about.
    guide,  ///< Not a measurement, but something to compare with: grey, and dashed if a line.
};

struct Point {
    double x = 0;
    double y = 0;
};

struct Series {
    std::string name;
    std::vector<Point> points;
    Look look = Look::plain;
    std::size_t colour = 0;
    bool is_joined = true;  ///< Otherwise it has markers alone.
};

struct LineChart {
    std::string title;
    std::string subtitle = {};
    Axis x;
    Axis y;
    std::vector<Series> series = {};
};

struct Interval {
    double low = 0;
    double high = 0;
};

struct Bar {
    std::string name;
    double value = 0;
    Look look = Look::plain;
    std::size_t colour = 0;
    std::optional<Interval> interval = {};
};

/// A line across all bars.
struct Threshold {
    std::string name;
    double value = 0;
};

/// Bars lie on their side. On a logarithmic axis, where length means nothing, they become dots.
struct BarChart {
    std::string title;
    std::string subtitle = {};
    Axis axis;
    std::vector<Bar> bars = {};
    std::vector<Threshold> thresholds = {};
};

/// A square matrix whose rows and columns are numbered from 0. A large one is drawn in blocks.
struct HeatMatrix {
    std::string title;
    std::string subtitle = {};
    std::string rows;     ///< Such as "from".
    std::string columns;  ///< Such as "to".
    Unit unit = Unit::count;
    std::size_t order = 0;
    std::vector<double> values = {};  ///< Row after row.
};

/// A stretch of a lane. Where it has a name, that shows under the pointer.
struct Span {
    Interval extent;
    std::size_t colour = 0;
    std::string name = {};
};

struct Lane {
    std::string name;
    std::vector<Span> spans = {};
    std::string remark = {};   ///< A few characters at its right, such as a total.
    std::string heading = {};  ///< Starts a group of lanes, such as one solution's.
};

/// What happened when. However short a span is, it shows.
struct TimeLine {
    std::string title;
    std::string subtitle = {};
    std::vector<Lane> lanes = {};
    Axis axis = {"time", Unit::seconds};
};

/// An `<svg>` element for a page that has style(). Empty if there is nothing to draw.
Markup draw(const LineChart& chart);
Markup draw(const BarChart& chart);
Markup draw(const HeatMatrix& chart);
Markup draw(const TimeLine& chart);

/// The CSS that drawings need. It defines `--paper`, `--ink`, `--faint`, `--rule` and the colours,
/// which follow Okabe and Ito's set for colour-blind readers, darkened for a light ground and
/// lightened for a dark one. The heat scale varies in lightness alone.
Markup style();

/// A drawing as a file that stands alone.
std::string svg_file(const Markup& drawing);

}  // namespace strand::chart
