/// \file
/// From values to places on an axis, and to the text beside them.
#pragma once

#include <string>
#include <vector>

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

/// An axis fitted to data: it starts and ends at round numbers.
class Ruler {
public:
    /// Takes in all `values` that the axis admits, with at most `most_steps` steps between ticks.
    Ruler(const Axis& axis, const std::vector<double>& values, int most_steps);

    /// At least two, rising.
    [[nodiscard]] const std::vector<double>& ticks() const { return ticks_; }

    /// 0 at the first tick and 1 at the last.
    [[nodiscard]] double share(double value) const;

private:
    bool is_linear_;
    std::vector<double> ticks_;
};

}  // namespace strand::chart
