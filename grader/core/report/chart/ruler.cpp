// From values to places on an axis, and to the text beside them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "grader/core/report/chart/canvas.hpp"

namespace strand::chart {
namespace {

/// Beyond these, the arithmetic of ticks would overflow. No measurement comes near them.
constexpr double largest_magnitude = 1e100;
constexpr double smallest_magnitude = 1e-100;
/// Keeps a value that is a rounding error past a tick from adding another tick.
constexpr double slack = 1e-9;
constexpr int fewest_steps = 2;

/// The nth of ..., 0.5, 1, 2, 5, 10, ..., where the 0th is 1.
double round_number(int n) {
    const int decade = static_cast<int>(std::floor(n / 3.0));
    return std::array{1, 2, 5}.at(n - 3 * decade) * std::pow(10.0, decade);
}

/// The place of the last round number that is not above `value`.
int round_number_below(double value) {
    int n = 3 * static_cast<int>(std::floor(std::log10(value))) + 3;
    while (round_number(n) > value * (1 + slack)) {
        --n;
    }
    return n;
}

/// Workers come in powers of two.
bool is_number_of_workers(double value) {
    return value >= 1 && value <= 8192 && value == std::floor(value) &&
           std::has_single_bit(static_cast<unsigned>(value));
}

/// Multiples of `step` from below `low` to above `high`.
std::vector<double> multiples(double step, double low, double high) {
    const int first = static_cast<int>(std::floor(low / step + slack));
    const int last = std::max(first + 1, static_cast<int>(std::ceil(high / step - slack)));
    std::vector<double> ticks;
    for (int i = first; i <= last; ++i) {
        ticks.push_back(i * step);
    }
    return ticks;
}

std::vector<double> linear_ticks(double low, double high, int most_steps, bool whole) {
    high = high - low < smallest_magnitude ? 1 : high;
    // 16 workers are better cut in fours than in fives.
    if (low == 0 && high >= 4 && is_number_of_workers(high)) {
        return multiples(high / (most_steps < 4 ? 2 : 4), low, high);
    }
    const int finest = round_number_below((high - low) / most_steps);
    for (int n = whole ? std::max(finest, 0) : finest;; ++n) {
        std::vector<double> ticks = multiples(round_number(n), low, high);
        if (std::ssize(ticks) <= most_steps + 1) {
            return ticks;
        }
    }
}

std::vector<double> power_ticks(double base, double low, double high, int most_steps) {
    for (int step = 1;; ++step) {
        std::vector<double> ticks =
            multiples(step, std::log(low) / std::log(base), std::log(high) / std::log(base));
        if (std::ssize(ticks) <= most_steps + 1) {
            for (double& tick : ticks) {
                tick = std::pow(base, tick);
            }
            return ticks;
        }
    }
}

/// Over a short range, powers of ten alone would be too few.
std::vector<double> decimal_ticks(double low, double high, int most_steps) {
    std::vector<double> ticks;
    for (int n = round_number_below(low); ticks.size() < 2 || ticks.back() * (1 + slack) < high;) {
        ticks.push_back(round_number(n++));
    }
    return std::ssize(ticks) <= most_steps + 1 ? ticks : power_ticks(10, low, high, most_steps);
}

std::string significant(double value) {
    return std::abs(value) >= 999.5 && std::abs(value) < 1e6 ? fmt::format("{:.0f}", value)
                                                             : fmt::format("{:.3g}", value);
}

/// Each of `units` is 1000 times the one before.
std::string in_largest(double value, std::initializer_list<const char*> units) {
    const auto* unit = units.begin();
    for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) {
        value /= 1000;
    }
    return significant(value) + *unit;
}

}  // namespace

bool Axis::admits(double value) const {
    return std::abs(value) < largest_magnitude &&
           (scale == Scale::linear || value > smallest_magnitude);
}

std::string format_value(double value, Unit unit) {
    if (value == 0) {
        return "0";
    }
    switch (unit) {
        case Unit::seconds:
            return in_largest(value * 1e9, {" ns", " µs", " ms", " s"});
        case Unit::bytes:
            return in_largest(value, {" B", " kB", " MB", " GB", " TB"});
        case Unit::times:
            return significant(value) + "×";
        default:
            // 1024 workers are not "1.02 k".
            return unit == Unit::count && is_number_of_workers(value)
                       ? significant(value)
                       : in_largest(value, {"", " k", " M", " G", " T"});
    }
}

Ruler::Ruler(const Axis& axis, const std::vector<double>& values, int most_steps, double start,
             double end)
    : from(start), to(end), is_linear(axis.scale == Scale::linear) {
    double low = is_linear ? 0 : largest_magnitude;
    double high = 0;
    for (const double value : values) {
        if (axis.admits(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    if (low > high) {
        low = high = 1;
    }
    most_steps = std::max(most_steps, fewest_steps);
    ticks = is_linear ? linear_ticks(low, high, most_steps, axis.unit == Unit::count)
            : axis.scale == Scale::log ? decimal_ticks(low, high, most_steps)
                                       : power_ticks(2, low, high, most_steps);
}

double Ruler::place(double value) const {
    const double first = ticks.front();
    const double last = ticks.back();
    return from + (to - from) * (is_linear ? (value - first) / (last - first)
                                           : std::log(value / first) / std::log(last / first));
}

Ruler ruler_across(const Axis& axis, const std::vector<double>& values, double left, double right) {
    constexpr double least_room_for_a_tick = 48;
    for (auto steps = static_cast<int>((right - left) / least_room_for_a_tick);; --steps) {
        Ruler ruler(axis, values, steps, left, right);
        const auto labels_touch = [&](double tick, double next) {
            const double widths =
                text_width(format_value(tick, axis.unit) + format_value(next, axis.unit));
            return ruler.place(next) - ruler.place(tick) < widths / 2 + margin;
        };
        if (steps <= fewest_steps ||
            std::ranges::adjacent_find(ruler.ticks, labels_touch) == ruler.ticks.end()) {
            return ruler;
        }
    }
}

}  // namespace strand::chart
