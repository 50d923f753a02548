/// \file
/// A report's numbers as charts. Where a report lacks the numbers, the chart draws as nothing.
#pragma once

#include <span>

#include "grader/core/report/chart/chart.hpp"
#include "grader/core/report/report.hpp"

namespace strand {

inline constexpr std::size_t own_colour = 0;
inline constexpr std::size_t target_colour = 1;

/// Each timed case's time over the target's, with its interval and the limits of the marks.
chart::BarChart plot_ratios(const Report& report);

/// Each timed case's speed-up over the serial solution, beside the target's.
chart::BarChart plot_gains(const Report& report);

/// Each timed case's marked interval between the copies that the driver made for it.
chart::TimeLine plot_copies(const Report& report);

/// Each larger part's rate against its operations for each byte, under the device's two limits.
chart::LineChart plot_roofline(const Estimate& estimate, const Outlook& outlook);
/// The solution's parts one after the other, above the target's.
chart::TimeLine plot_parts(const Estimate& estimate, const std::string& target);

/// How the work, and how the messages, were spread over the workers.
chart::BarChart plot_threads(const Behaviour& behaviour);
chart::HeatMatrix plot_messages(const Behaviour& behaviour);

/// \name Charts of one workload of `bench`
/// `rows` are all of its measurements, at least one. Where both size and workers vary, a chart
/// that shows one of them holds the other at its largest.
/// @{
chart::LineChart plot_speedup(const Report& report, std::span<const Measurement> rows);
chart::LineChart plot_traffic(const Report& report, std::span<const Measurement> rows);
chart::LineChart plot_time_by_workers(const Report& report, std::span<const Measurement> rows);
chart::LineChart plot_time_by_size(const Report& report, std::span<const Measurement> rows);
chart::LineChart plot_rate_by_size(const Report& report, std::span<const Measurement> rows);
/// For a workload where neither varies, and that has several solutions to compare.
chart::BarChart plot_times(const Report& report, std::span<const Measurement> rows);
chart::BarChart plot_rates(const Report& report, std::span<const Measurement> rows);
/// The solution's time with the most workers, beside the time of each part of its work alone.
chart::BarChart plot_bounds(const Report& report, std::span<const Measurement> rows);
/// What the traced solutions kept busy, and when.
chart::TimeLine plot_tracks(const Report& report, std::span<const Measurement> rows);
/// @}

}  // namespace strand
