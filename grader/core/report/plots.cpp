#include "grader/core/report/plots.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "grader/core/report/released_keys.hpp"
#include "grader/core/report/tables.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

using chart::Look;
using chart::Scale;
using chart::Unit;
using Rows = std::span<const Measurement>;
using Reading = std::function<double(const Measurement&)>;

/// Beyond this ratio of largest to smallest, a linear axis flattens the small values.
constexpr double widest_linear_range = 30;

constexpr auto workers_of = &Measurement::workers;

/// Only a sweep has sizes. Elsewhere amounts differ where a peer got a part of the input.
double size_of(const Measurement& row) {
    return row.sweep ? static_cast<double>(row.sweep->value) : 0;
}

chart::Interval range_of(Rows rows, const Reading& reading) {
    return {reading(std::ranges::min(rows, {}, reading)),
            reading(std::ranges::max(rows, {}, reading))};
}

bool varies(Rows rows, const Reading& reading) {
    return std::ranges::any_of(
        rows, [&](const Measurement& row) { return reading(row) != reading(rows[0]); });
}

Scale scale_for(Rows rows, const Reading& reading) {
    const auto [low, high] = range_of(rows, reading);
    return low > 0 && high > widest_linear_range * low ? Scale::log : Scale::linear;
}

std::vector<Measurement> with_largest(Rows rows, const Reading& reading) {
    std::vector<Measurement> kept(rows.begin(), rows.end());
    const double largest = range_of(rows, reading).high;
    std::erase_if(kept, [&](const Measurement& row) { return reading(row) < largest; });
    return kept;
}

/// An empty series. A solution has the same colour in all charts of a report.
chart::Series series_for(const Report& report, const Measurement& of) {
    const std::string& solution = of.solution;
    std::vector<std::string> known = {report.provenance.solution, report.target};
    for (const Measurement& row : report.benchmarks) {
        if (std::ranges::count(known, row.solution) == 0) {
            known.push_back(row.solution);
        }
    }
    const auto colour =
        static_cast<std::size_t>(std::ranges::find(known, solution) - known.begin());
    return {solution == report.target ? report.target + " (target)"
                                      : solution + (of.is_peer ? " (peer)" : ""),
            {},
            colour == own_colour ? Look::bold : Look::plain,
            colour};
}

std::vector<chart::Series> series_by_solution(const Report& report, Rows rows, const Reading& x,
                                              const Reading& y) {
    std::vector<chart::Series> all;
    for (const auto& own : grouped_by(rows, &Measurement::solution)) {
        all.push_back(series_for(report, own[0]));
        for (const Measurement& row : own) {
            all.back().points.push_back({x(row), y(row)});
        }
    }
    return all;
}

std::string name_and_size(const Measurement& row) {
    return row.name + ", " + chart::format_value(row.amount, Unit::count) + " " + row.unit + ". ";
}

/// The setting that is swept, or the plainer unit of work where that is what the setting counts.
std::string size_label(const Measurement& row) {
    constexpr double rounding = 0.01;
    const bool counts_work = std::abs(row.amount - size_of(row)) <= rounding * row.amount;
    return row.sweep && !counts_work ? row.sweep->key : row.unit;
}

chart::LineChart by_size(const Report& report, Rows all_rows, const std::string& title,
                         const chart::Axis& y, const Reading& reading) {
    const std::vector<Measurement> rows = with_largest(all_rows, workers_of);
    if (!varies(rows, size_of)) {
        return {};
    }
    const Measurement& first = rows[0];
    return {
        .title = title,
        .subtitle = first.name + (first.workers > 1 ? ", " + counted(first.workers, "worker") : ""),
        .x = {size_label(first), Unit::count},
        .y = y,
        .series = series_by_solution(report, rows, size_of, reading)};
}

chart::BarChart by_solution(const Report& report, Rows rows, const Reading& reading,
                            chart::BarChart plot) {
    if (rows.size() < 2 || varies(rows, workers_of) || varies(rows, size_of)) {
        return {};
    }
    for (const Measurement& row : rows) {
        const chart::Series series = series_for(report, row);
        plot.bars.push_back({series.name, reading(row), series.look, series.colour});
    }
    plot.subtitle = name_and_size(rows[0]) + plot.subtitle;
    return plot;
}

/// None is that of the solution or of the target.
std::size_t colour_of_track(const std::string& name) {
    if (name == "upload") {
        return 2;
    }
    return name == "download" ? 4 : 6;
}

}  // namespace

chart::BarChart plot_ratios(const Report& report) {
    chart::BarChart plot = {
        .title = "Time against the target",
        .subtitle = "Left is faster. Whiskers span the 95 % interval.",
        .axis = {"time over that of " + report.target, Unit::times, Scale::log}};
    for (const Timing& timing : report.timings) {
        plot.bars.push_back({timing.name + (timing.noisy ? " (noisy)" : ""), timing.ratio,
                             Look::plain, own_colour,
                             chart::Interval{timing.ratio_low, timing.ratio_high}});
    }
    const auto [full_at, zero_at] = report.speed_band;
    plot.thresholds = {{"full marks up to " + format_value(full_at, Unit::times), full_at},
                       {"none from " + format_value(zero_at, Unit::times), zero_at}};
    return plot;
}

chart::LineChart plot_roofline(const Estimate& estimate, const Outlook& outlook) {
    constexpr double least_share = 0.05;
    chart::LineChart plot = {.title = "Roofline on " + estimate.name + ", estimated",
                             .subtitle = "Far below the roof, something else holds a part up.",
                             .x = {"operations for each byte of memory", Unit::number, Scale::log},
                             .y = {"operations a second", Unit::number, Scale::log}};
    const double ridge = outlook.operations_per_second / outlook.bytes_per_second;
    chart::Interval reach = {ridge / 10, ridge * 10};
    const auto add = [&](const std::vector<EstimatedPart>& parts, double seconds, bool is_own) {
        for (const EstimatedPart& part : parts) {
            if (part.seconds > least_share * seconds && part.operations > 0 && part.bytes > 0) {
                const chart::Point point = {part.operations / part.bytes,
                                            part.operations / part.seconds};
                reach = {std::min(reach.low, point.x), std::max(reach.high, point.x)};
                plot.series.push_back({is_own ? part.name : "target: " + part.name,
                                       {point},
                                       is_own ? Look::bold : Look::plain,
                                       plot.series.size(),
                                       false});
            }
        }
    };
    add(estimate.parts, estimate.seconds, true);
    add(estimate.reference_parts, estimate.reference_seconds, false);
    if (!plot.series.empty()) {
        plot.series.push_back({"the device's limits",
                               {{reach.low, reach.low * outlook.bytes_per_second},
                                {ridge, outlook.operations_per_second},
                                {reach.high, outlook.operations_per_second}},
                               Look::guide});
    }
    return plot;
}

chart::TimeLine plot_parts(const Estimate& estimate, const std::string& target) {
    constexpr double least_share = 0.01;
    chart::TimeLine plot = {.title = "Time line on " + estimate.name + ", estimated",
                            .subtitle = "A part that runs in rounds is drawn as one stretch."};
    const auto add = [&](const std::vector<EstimatedPart>& parts, double seconds,
                         std::string heading, std::size_t colour) {
        double now = 0;
        for (const EstimatedPart& part : parts) {
            if (part.seconds > least_share * seconds) {
                plot.lanes.push_back({part.name,
                                      {{{now, now + part.seconds}, colour, part.bound}},
                                      format_seconds(part.seconds),
                                      std::exchange(heading, "")});
            }
            now += part.seconds;
        }
    };
    add(estimate.parts, estimate.seconds, "yours", own_colour);
    add(estimate.reference_parts, estimate.reference_seconds, target + " (target)", target_colour);
    return plot;
}

chart::BarChart plot_gains(const Report& report) {
    chart::BarChart plot = {.title = "Speed-up over the serial solution",
                            .subtitle = "Longer is faster. The target is " + report.target + ".",
                            .axis = {"serial time over time", Unit::times}};
    for (const Timing& timing : report.timings) {
        plot.bars.push_back(
            {timing.name, timing.serial_seconds / timing.seconds, Look::bold, own_colour});
        plot.bars.push_back({"target", timing.serial_seconds / timing.reference_seconds,
                             Look::plain, target_colour});
    }
    return plot;
}

chart::TimeLine plot_copies(const Report& report) {
    chart::TimeLine plot = {.title = "From host to host",
                            .subtitle = "The copies carry no marks, but a real job pays for them."};
    for (const Timing& timing : report.timings) {
        const std::map<std::string, double>& apart = timing.seconds_apart;
        if (!apart.contains("upload") || !apart.contains("download")) {
            continue;
        }
        double now = 0;
        const auto add = [&](const std::string& name, double seconds, const std::string& heading) {
            plot.lanes.push_back({name,
                                  {{{now, now + seconds}, colour_of_track(name)}},
                                  format_value(seconds, Unit::seconds),
                                  heading});
            now += seconds;
        };
        add("upload", apart.at("upload"), timing.name);
        add("marked", timing.seconds, "");
        add("download", apart.at("download"), "");
    }
    return plot;
}

chart::BarChart plot_threads(const Behaviour& behaviour) {
    const std::vector<double>& seconds = behaviour.thread_seconds;
    if (seconds.size() < 2) {
        return {};
    }
    const double mean =
        std::accumulate(seconds.begin(), seconds.end(), 0.0) / static_cast<double>(seconds.size());
    chart::BarChart plot = {.title = "Work per thread",
                            .subtitle = "On " + behaviour.name + ", ",
                            .axis = {"CPU time", Unit::seconds},
                            .thresholds = {{"mean", mean}}};
    // Threads of different phases are not meant to take equally long.
    if (std::ssize(seconds) > behaviour.workers) {
        plot.subtitle += counted(seconds.size(), "thread") + " were started in all, for " +
                         counted(behaviour.workers, "worker") + ".";
    } else if (mean > 0) {
        plot.subtitle += "the busiest took " +
                         format_value(std::ranges::max(seconds) / mean, Unit::times) + " the mean.";
    }
    for (const double one : seconds) {
        plot.bars.push_back({"#" + std::to_string(plot.bars.size() + 1), one});
    }
    return plot;
}

chart::HeatMatrix plot_messages(const Behaviour& behaviour) {
    const std::vector<double>& bytes = behaviour.rank_bytes;
    const double total = std::accumulate(bytes.begin(), bytes.end(), 0.0);
    return {.title = "Bytes between ranks",
            .subtitle = "On " + behaviour.name + ", " + chart::format_value(total, Unit::bytes) +
                        " in all.",
            .rows = "from rank",
            .columns = "to rank",
            .unit = Unit::bytes,
            .order = static_cast<std::size_t>(std::max(behaviour.workers, 0)),
            .values = bytes};
}

chart::LineChart plot_time_by_workers(const Report& report, Rows all_rows) {
    const std::vector<Measurement> rows = with_largest(all_rows, size_of);
    if (!varies(rows, workers_of)) {
        return {};
    }
    const bool is_wide = scale_for(rows, workers_of) == Scale::log ||
                         scale_for(rows, &Measurement::seconds) == Scale::log;
    return {.title = "Time against workers",
            .subtitle = name_and_size(rows[0]) + "Lower is better.",
            .x = {"workers", Unit::count, is_wide ? Scale::log2 : Scale::linear},
            .y = {"time", Unit::seconds, is_wide ? Scale::log : Scale::linear},
            .series = series_by_solution(report, rows, workers_of, &Measurement::seconds)};
}

chart::LineChart plot_speedup(const Report& report, Rows all_rows) {
    chart::LineChart plot = plot_time_by_workers(report, all_rows);
    if (plot.series.empty()) {
        return plot;
    }
    const auto [fewest, most] = range_of(with_largest(all_rows, size_of), workers_of);
    for (chart::Series& series : plot.series) {
        const chart::Point base = std::ranges::min(series.points, {}, &chart::Point::x);
        if (base.x != fewest) {
            series.points.clear();
        }
        for (chart::Point& point : series.points) {
            point.y = base.y / point.y;
        }
    }
    plot.series.push_back({"ideal", {{fewest, 1}, {most, most / fewest}}, Look::guide});
    plot.title = "Speed-up against workers";
    plot.subtitle = "Each solution against its own time with " +
                    counted(static_cast<std::uint64_t>(fewest), "worker") + ".";
    plot.x.scale = most > widest_linear_range * fewest ? Scale::log2 : Scale::linear;
    plot.y = {"speed-up", Unit::times, plot.x.scale};
    return plot;
}

chart::LineChart plot_traffic(const Report& report, Rows all_rows) {
    std::vector<Measurement> rows = with_largest(all_rows, size_of);
    std::erase_if(rows, [](const Measurement& row) { return most_received_bytes(row) <= 0; });
    if (!varies(rows, workers_of)) {
        return {};
    }
    return {.title = "Bytes a rank against ranks",
            .subtitle = name_and_size(rows[0]) + "The most that one rank receives.",
            .x = {"ranks", Unit::count},
            .y = {"received", Unit::bytes},
            .series = series_by_solution(report, rows, workers_of, most_received_bytes)};
}

chart::LineChart plot_time_by_size(const Report& report, Rows rows) {
    chart::LineChart plot =
        by_size(report, rows, "Time against size", {"time", Unit::seconds}, &Measurement::seconds);
    plot.y.scale = scale_for(with_largest(rows, workers_of), &Measurement::seconds);
    // With both axes logarithmic, linear growth is still a straight line.
    plot.x.scale = range_of(rows, size_of).low > 0 ? plot.y.scale : Scale::linear;
    return plot;
}

chart::LineChart plot_rate_by_size(const Report& report, Rows rows) {
    return by_size(report, rows, "Rate against size", {rows[0].unit + " a second"}, rate_of);
}

chart::BarChart plot_times(const Report& report, Rows all_rows) {
    if (varies(all_rows, size_of)) {
        return {};
    }
    // The time for a part of the input is no time to compare, though its rate is.
    const std::vector<Measurement> rows = with_largest(all_rows, &Measurement::amount);
    const chart::Axis axis = {"time", Unit::seconds, scale_for(rows, &Measurement::seconds)};
    return by_solution(report, rows, &Measurement::seconds,
                       {"Time of each solution", "Less is better.", axis});
}

chart::BarChart plot_rates(const Report& report, Rows rows) {
    return by_solution(report, rows, rate_of,
                       {"Rate of each solution", "More is better.", {rows[0].unit + " a second"}});
}

chart::BarChart plot_bounds(const Report& report, Rows rows) {
    for (const Measurement& row : with_largest(with_largest(rows, size_of), workers_of)) {
        if (row.solution != report.provenance.solution || row.bounds.empty()) {
            continue;
        }
        chart::BarChart plot = {
            .title = "Where the time goes",
            .subtitle =
                "With " + counted(row.workers, "worker") +
                ". Even if the parts overlapped, the whole would take as long as the longest.",
            .axis = {"time", Unit::seconds},
            .bars = {{"the whole", row.seconds, Look::bold, own_colour}}};
        for (const auto& [part, seconds] : row.bounds) {
            plot.bars.push_back({part + " alone", seconds, Look::guide});
        }
        return plot;
    }
    return {};
}

chart::TimeLine plot_tracks(const Report& report, Rows rows) {
    chart::TimeLine plot = {
        .title = "Copies and kernels",
        .subtitle = name_and_size(rows[0]) +
                    "One more run, which tracing slows down. In a gap, only the host works."};
    for (const Measurement& row : rows) {
        std::string heading = series_for(report, row).name;
        for (const Track& track : row.tracks) {
            chart::Lane lane = {track.name,
                                {},
                                format_value(track.seconds, Unit::seconds),
                                std::exchange(heading, "")};
            for (std::size_t end = 1; end < track.edges.size(); end += 2) {
                lane.spans.push_back(
                    {{track.edges[end - 1], track.edges[end]}, colour_of_track(track.name)});
            }
            plot.lanes.push_back(std::move(lane));
        }
    }
    return plot;
}

}  // namespace strand
