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

/// "21 to 27".
std::string range_of_marks(double low, double high) {
    return std::lround(low) == std::lround(high) ? fmt::format("{:.0f}", high)
                                                 : fmt::format("{:.0f} to {:.0f}", low, high);
}

void add_shares(const std::vector<Estimate>& estimates,
                std::vector<EstimatedPart> Estimate::* parts, double Estimate::* seconds,
                const std::string& whose, Table& table) {
    constexpr double least_share = 0.03;
    const std::size_t first = table.size();
    std::vector<double> largest(first);
    for (std::size_t column = 0; column < estimates.size(); ++column) {
        for (const EstimatedPart& part : estimates[column].*parts) {
            std::size_t row = first;
            while (row < table.size() &&
                   (table[row][1] != part.name || table[row][2] != part.place)) {
                ++row;
            }
            const double share = part.seconds / estimates[column].*seconds;
            if (share < least_share) {
                continue;
            }
            if (row == table.size()) {
                table.push_back({row == first ? whose : "", part.name, part.place});
                table.back().resize(table[0].size());
                largest.push_back(0);
            }
            table[row][3 + column] = fmt::format("{:.0f} %", 100 * share);
            table[row].back() = share > largest[row] ? part.bound : table[row].back();
            largest[row] = std::max(largest[row], share);
        }
    }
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

Table estimate_table(const Report& report) {
    const auto about = [](double seconds) {
        const double unit = std::pow(1e3, std::min(std::floor(std::log10(seconds) / 3), 0.0));
        return two_digits(seconds / unit) + (unit > 0.5 ? " s" : unit > 5e-4 ? " ms" : " us");
    };
    Table table = {{"timed case", "estimate", report.target, "ratio (likely range)", "would earn"}};
    for (const Estimate& one : report.estimates) {
        table.push_back({one.name, about(one.seconds), about(one.reference_seconds),
                         fmt::format("{} ({} to {})", two_digits(one.ratio),
                                     two_digits(one.ratio_low), two_digits(one.ratio_high)),
                         fmt::format("{} of {:.3g}", range_of_marks(one.score_low, one.score_high),
                                     one.max_score)});
    }
    return table;
}

Table share_table(const Report& report) {
    Table table = {{"", "share of the time", "line"}};
    for (const Estimate& estimate : report.estimates) {
        table[0].push_back(estimate.name);
    }
    table[0].emplace_back("bound by");
    add_shares(report.estimates, &Estimate::parts, &Estimate::seconds, "yours", table);
    add_shares(report.estimates, &Estimate::reference_parts, &Estimate::reference_seconds, "target",
               table);
    return table;
}

std::string two_digits(double number) {
    const double unit = std::pow(10, std::floor(std::log10(number)) - 1);
    return three_digits(number > 0 ? std::round(number / unit) * unit : 0);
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

std::string estimated_marks(const Outlook& outlook) {
    return fmt::format("about {} of {:.3g}, estimated for {}",
                       range_of_marks(outlook.score_low, outlook.score_high), outlook.max_score,
                       outlook.device);
}

std::string summary_line(const Report& report) {
    const std::string_view verdict = name_of(report.verdict);
    if (!report.score) {
        return fmt::format("{}: the mark is open, through no fault of the solution", verdict);
    }
    if (report.outlook && report.max_score > 0) {
        return fmt::format("{}: {} marks for correctness. Speed is not marked here: {}", verdict,
                           marks_out_of(*report.score, report.max_score),
                           estimated_marks(*report.outlook));
    }
    if (report.verdict == Verdict::skipped && report.max_score == 0) {
        return report.outlook
                   ? "Nothing was checked or timed. Speed: " + estimated_marks(*report.outlook)
                   : "skipped: no case was checked, since this machine cannot run those that were "
                     "named";
    }
    return report.max_score > 0
               ? fmt::format("{}: {} marks", verdict, marks_out_of(*report.score, report.max_score))
               : std::string(verdict);
}

}  // namespace strand
