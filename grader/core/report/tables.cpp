#include "grader/core/report/tables.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "grader/core/report/chart/chart.hpp"
#include "grader/core/report/released_keys.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

std::string rate(const Effort& effort) {
    return effort.seconds > 0 ? with_prefix(rate_of(effort), effort.unit + "/s") : "";
}

std::string beside(const Effort& effort) {
    std::string text;
    for (const auto& [name, seconds] : effort.seconds_apart) {
        text += fmt::format("{} {}, ", name, format_seconds(seconds));
    }
    return text.empty() ? "" : text + "end to end " + format_seconds(effort.end_to_end_seconds());
}

std::string bounds(const Measurement& row) {
    std::string text;
    double largest = 0;
    for (const auto& [name, seconds] : row.bounds) {
        text += fmt::format("{} {}, ", name, format_seconds(seconds));
        largest = std::max(largest, seconds);
    }
    return text.empty() ? ""
                        : text + "took " + three_digits(row.seconds / largest) + " x the larger";
}

Track track_named(const Measurement& row, const std::string& name) {
    const auto track = std::ranges::find(row.tracks, name, &Track::name);
    return track == row.tracks.end() ? Track() : *track;
}

/// How long the bytes of a row's track would take from or to pinned memory; 0 if that is not known.
double pinned_seconds(const Report& report, const Measurement& row, const std::string& name) {
    const auto limit = std::ranges::find(report.limits, name + ", pinned", &Limit::name);
    return limit == report.limits.end()
               ? 0
               : track_named(row, name).bytes / limit->amount * limit->seconds;
}

double geometric_mean(const std::vector<Timing>& timings,
                      const std::function<double(const Timing&)>& value) {
    double logarithms = 0;
    for (const Timing& timing : timings) {
        logarithms += std::log(value(timing));
    }
    return std::exp(logarithms / static_cast<double>(timings.size()));
}

}  // namespace

std::vector<std::vector<Measurement>> grouped_by(std::span<const Measurement> rows,
                                                 std::string Measurement::* key) {
    std::vector<std::vector<Measurement>> groups;
    for (const Measurement& row : rows) {
        const auto group =
            std::ranges::find(groups, row.*key, [&](const auto& one) { return one[0].*key; });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(row);
    }
    return groups;
}

std::string marks_out_of(double score, double max_score) {
    return fmt::format("{:g} / {:g}", std::round(score * 10) / 10, std::round(max_score * 10) / 10);
}

Table stage_table(const Report& report) {
    Table table = {{"stage", "verdict", "cases", "marks"}};
    for (const StageResult& stage : report.stages) {
        const Verdict verdict = report.verdict_of(stage.name);
        const std::vector<CaseResult> own = report.cases_of(stage.name);
        const auto passed = std::ranges::count(own, Verdict::pass, &CaseResult::verdict);
        std::string cases = fmt::format("{} / {}", passed, own.size());
        if (verdict == Verdict::pass && passed < std::ssize(own)) {
            cases = tally_with_skipped(report, passed, own.size());
        }
        table.push_back({fmt::format("{}. {}", table.size(), stage.title),
                         std::string(name_of(verdict)), cases,
                         marks_out_of(stage.score, stage.max_score)});
    }
    return table;
}

Table timing_table(const Report& report) {
    Table table = {{"timed case", "workers", "time", "rate", "x serial", report.target,
                    "ratio (95 %)", "marks", "not marked"}};
    for (const Timing& timing : report.timings) {
        table.push_back({timing.name, report.backend == "cpu" ? std::to_string(timing.workers) : "",
                         format_seconds(timing.seconds), rate(timing),
                         three_digits(timing.serial_seconds / timing.seconds),
                         format_seconds(timing.reference_seconds),
                         fmt::format("{:.2f} ({:.2f}-{:.2f}){}", timing.ratio, timing.ratio_low,
                                     timing.ratio_high, timing.noisy ? " noisy" : ""),
                         timing.max_score > 0 ? marks_out_of(timing.score, timing.max_score) : "",
                         beside(timing)});
    }
    return without_empty_columns(table);
}

std::string three_digits(double number) {
    return number < 999.5 ? fmt::format("{:.3g}", number) : with_commas(std::llround(number));
}

std::string with_prefix(double amount, const std::string& unit) {
    return chart::format_value(amount, chart::Unit::number) + " " + unit;
}

Table without_empty_columns(Table table) {
    for (std::size_t column = table[0].size(); column-- > 0;) {
        if (std::all_of(table.begin() + 1, table.end(),
                        [&](auto& row) { return row[column].empty(); })) {
            for (auto& row : table) {
                row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
            }
        }
    }
    return table;
}

Table without_workload(Table table) {
    for (std::vector<std::string>& row : table) {
        row.erase(row.begin());
    }
    return table;
}

Table benchmark_table(std::span<const Measurement> rows) {
    Table table = {{"workload", "size", "workers", "solution", "time", "rate", "memory",
                    "on the device", "beside", "bounds"}};
    for (const Measurement& row : rows) {
        table.push_back({row.name, with_prefix(row.amount, row.unit), std::to_string(row.workers),
                         row.solution + (row.is_peer ? " (peer)" : ""), format_seconds(row.seconds),
                         rate(row), mebibytes(static_cast<double>(row.peak_memory_bytes)),
                         mebibytes(device_bytes(row)), beside(row), bounds(row)});
    }
    return without_empty_columns(table);
}

Table transfer_table(const Report& report, std::span<const Measurement> rows) {
    Table table = {{"workload", "solution", "host to host", "device", "pinned up", "pinned down",
                    "over their sum", "over the largest"}};
    for (const Measurement& row : rows) {
        const double up = pinned_seconds(report, row, "upload");
        const double down = pinned_seconds(report, row, "download");
        // Without parts apart, the copies are inside the row's own time.
        const double work =
            row.seconds_apart.empty() ? track_named(row, "kernels").seconds : row.seconds;
        const double whole = row.end_to_end_seconds();
        // Beside copies that overlap it, a traced kernel's time includes its waits.
        if (up > 0 && row.seconds_apart.empty() && up + work + down > whole) {
            table.push_back({row.name, row.solution, format_seconds(whole), "overlapped",
                             format_seconds(up), format_seconds(down), "", ""});
        } else if (up > 0) {
            table.push_back({row.name, row.solution, format_seconds(whole), format_seconds(work),
                             format_seconds(up), format_seconds(down),
                             three_digits(whole / (up + work + down)) + "×",
                             three_digits(whole / std::max({up, work, down})) + "×"});
        }
    }
    return table;
}

Table limit_table(const Report& report) {
    Table table = {{"the machine", "size", "time", "rate"}};
    for (const Limit& limit : report.limits) {
        table.push_back(
            {limit.name, with_prefix(limit.amount, limit.unit), format_seconds(limit.seconds),
             rate({.seconds = limit.seconds, .amount = limit.amount, .unit = limit.unit})});
    }
    return table;
}

Table overview_table(const std::vector<Report>& reports) {
    Table table = {
        {"assignment", "verdict", "backend", "marks", "against serial", "against the target"}};
    for (const Report& report : reports) {
        table.push_back({report.assignment, std::string(name_of(report.verdict)), report.backend,
                         report.score ? marks_out_of(*report.score, report.max_score) : "open",
                         "not timed", "not timed"});
        if (!report.timings.empty()) {
            const double speedup = geometric_mean(
                report.timings, [](const Timing& one) { return one.serial_seconds / one.seconds; });
            table.back()[4] = three_digits(speedup) + " x as fast";
            table.back()[5] =
                fmt::format("{:.2f} x the time of {}",
                            geometric_mean(report.timings, &Timing::ratio), report.target);
        }
    }
    return table;
}

std::string summary_line(const Report& report) {
    const std::string_view verdict = name_of(report.verdict);
    if (!report.score) {
        return fmt::format("{}: the mark is open, through no fault of the solution", verdict);
    }
    return report.max_score > 0
               ? fmt::format("{}: {} marks", verdict, marks_out_of(*report.score, report.max_score))
               : std::string(verdict);
}

}  // namespace strand
