/// \file
/// What all charts are drawn with. Lengths are pixels, from the top left corner.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grader/core/report/chart/chart.hpp"

namespace strand::chart {

/// Text stays legible when a chart this wide shrinks to fit a phone.
inline constexpr double full_width = 440;
inline constexpr double margin = 12;
inline constexpr double line_height = 17;

/// About as wide as `text` comes out. The reader's font is not known, so this errs on the wide
/// side.
double text_width(std::string_view text);

/// `text`, with its middle left out if it is wider than `width`.
std::string shortened(std::string_view text, double width);

/// The CSS classes that give a shape its colour and weight.
std::string classes_of(Look look, std::size_t colour);

/// `shapes`, with a text that appears under the pointer.
Markup with_tooltip(std::string_view tooltip, const Markup& shapes);

/// `at` is the text's vertical middle; the classes `middle` and `end` align it.
Markup svg_text(Point at, std::string_view text, std::string_view classes = "");
Markup svg_line(const std::vector<Point>& points, std::string_view classes);
Markup svg_box(Point corner, double width, double height, std::string_view classes);
/// Shapes tell series apart where colours do not.
Markup svg_marker(Point at, std::size_t shape, std::string_view classes);

/// An axis fitted to data, and laid between two places: it starts and ends at round numbers.
struct Ruler {
    /// Takes in all `values` that the axis admits, with at most `most_steps` steps between ticks.
    Ruler(const Axis& axis, const std::vector<double>& values, int most_steps, double start = 0,
          double end = 1);

    [[nodiscard]] double place(double value) const;

    std::vector<double> ticks;  ///< At least two, rising.
    double from;                ///< The place of the first tick.
    double to;                  ///< That of the last.
    bool is_linear;
};

/// A horizontal ruler with as many ticks as there is room to label.
Ruler ruler_across(const Axis& axis, const std::vector<double>& values, double left, double right);

/// The axis's label, and a warning if it is not linear.
inline std::string caption_of(const Axis& axis) {
    return axis.label + (axis.scale == Scale::linear ? "" : " (log scale)");
}

/// A drawing that grows downwards.
class Canvas {
public:
    Canvas(std::string_view title, std::string_view subtitle);

    /// Where the next part goes.
    [[nodiscard]] double bottom() const { return bottom_; }
    void grow(double height) { bottom_ += height; }
    void add(const Markup& shapes) { shapes_ += shapes; }

    /// Adds text at the bottom, on as many lines as it needs.
    void write(std::string_view text, std::string_view classes = "faint", double magnification = 1);

    /// Adds grid lines from `top` to the bottom, and below them the ticks' values and the label.
    void add_axis(const Axis& axis, const Ruler& ruler, double top);

    /// The finished drawing, which owns up to the values that had no place on an axis.
    [[nodiscard]] Markup svg(std::size_t left_out = 0);

private:
    double bottom_ = margin;
    std::string title_;
    Markup shapes_;
};

}  // namespace strand::chart
