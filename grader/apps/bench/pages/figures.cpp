// A report of `strand bench` as Markdown tables and SVG charts.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "grader/apps/bench/pages/pages.hpp"
#include "grader/core/report/plots.hpp"
#include "grader/core/report/released_keys.hpp"
#include "grader/core/report/tables.hpp"
#include "grader/support/text.hpp"

namespace strand::pages {
namespace {

/// The rows of one workload, those of a solution together.
using Rows = std::vector<Measurement>;

std::string times(double ratio) {
    return three_digits(ratio) + "×";
}

std::string markdown_of(Table table) {
    table = without_empty_columns(std::move(table));
    table.insert(table.begin() + 1, std::vector<std::string>(table[0].size(), "---"));
    std::string text = "\n";
    for (const std::vector<std::string>& row : table) {
        text += fmt::format("| {} |\n", fmt::join(row, " | "));
    }
    return text;
}

bool has_same_size(const Measurement& one, const Measurement& other) {
    return !one.sweep || !other.sweep || one.sweep->value == other.sweep->value;
}

/// Empty where the table is small enough to take in at a glance.
Markup drawing_of(const Report& report, Rows rows) {
    constexpr std::ptrdiff_t fewest_worth_drawing = 3;
    const Measurement first = rows[0];
    if (const chart::LineChart speedup = plot_speedup(report, rows); !speedup.series.empty()) {
        return draw(speedup);
    }
    if (first.sweep) {
        const auto sizes = std::ranges::count(rows, first.solution, &Measurement::solution);
        return sizes < fewest_worth_drawing ? Markup() : draw(plot_time_by_size(report, rows));
    }
    // A peer that got only a part of the input has no time to compare.
    std::erase_if(rows, [&](const Measurement& row) { return row.amount != first.amount; });
    return std::ssize(rows) < fewest_worth_drawing ? Markup() : draw(plot_times(report, rows));
}

/// The rows of one workload, by solution. The slowest comes first, as on a ladder, and peers last.
std::vector<Rows> solutions_in(const Rows& rows) {
    std::vector<Rows> solutions = grouped_by(rows, &Measurement::solution);
    std::ranges::sort(solutions, {}, [](const Rows& own) {
        return std::tuple(own[0].is_peer, rate_of(own.back()), own[0].solution);
    });
    return solutions;
}

std::string label_of(const Measurement& row) {
    return row.is_peer ? row.solution + " (peer)" : "`" + row.solution + "`";
}

/// The row of `rung` with the same size and workers as `row`, if there is one.
const Measurement* row_beside(const Rows& rows, const std::string& rung, const Measurement& row) {
    const auto found = std::ranges::find_if(rows, [&](const Measurement& other) {
        return other.solution == rung && !other.is_peer && other.workers == row.workers &&
               has_same_size(other, row);
    });
    return found == rows.end() ? nullptr : &*found;
}

Table times_table(const Report& report, const Rows& rows) {
    // By rates, since a peer may get only a part of the input.
    const auto against = [&](const std::string& rung, const Measurement& row) {
        const Measurement* other = row_beside(rows, rung, row);
        return other == nullptr ? "" : times(rate_of(row) / rate_of(*other));
    };
    Table table = {{"Solution", "Size", "Workers", "Time", "Rate", "Against `baseline`",
                    fmt::format("Against `{}`", report.target), "Efficiency", "End to end",
                    "Memory", "On the device"}};
    for (const Rows& own : solutions_in(rows)) {
        for (const Measurement& row : own) {
            const bool scales =
                own[0].workers == 1 && row.workers > 1 && has_same_size(row, own[0]);
            table.push_back(
                {label_of(row), with_prefix(row.amount, row.unit),
                 report.backend == "cpu" ? std::to_string(row.workers) : "",
                 format_seconds(row.seconds), with_prefix(rate_of(row), row.unit + "/s"),
                 against("baseline", row),
                 report.target == "baseline" ? "" : against(report.target, row),
                 scales ? fmt::format("{:.0f} %", 100 * own[0].seconds / row.seconds / row.workers)
                        : "",
                 row.seconds_apart.empty() ? "" : format_seconds(row.end_to_end_seconds()),
                 mebibytes(static_cast<double>(row.peak_memory_bytes)),
                 mebibytes(device_bytes(row))});
        }
    }
    return table;
}

Table bounds_table(const Report& report, Rows rows) {
    std::erase_if(rows, [](const Measurement& row) {
        return !row.bounds.contains("compute") || !row.bounds.contains("transfer");
    });
    Table table = {{"Solution", "Workers", "Compute alone", "Transfer alone",
                    "Its time over the larger",
                    fmt::format("With the transfer of `{}`", report.target)}};
    const std::vector<Rows> solutions = solutions_in(rows);
    for (const Measurement& row : solutions | std::views::join) {
        const double compute = row.bounds.at("compute");
        const auto over_bound = [&](const Measurement& sender) {
            return times(row.seconds / std::max(compute, sender.bounds.at("transfer")));
        };
        const Measurement* target = row_beside(rows, report.target, row);
        table.push_back(
            {label_of(row), std::to_string(row.workers), format_seconds(compute),
             format_seconds(row.bounds.at("transfer")), over_bound(row),
             target != nullptr && row.solution != report.target ? over_bound(*target) : ""});
    }
    return table;
}

Table copies_table(const Report& report, const Rows& rows) {
    Table table = without_workload(transfer_table(report, rows));
    for (std::string& heading : table[0]) {
        heading[0] = static_cast<char>(std::toupper(heading[0]));
    }
    for (std::vector<std::string>& row : table | std::views::drop(1)) {
        row[0] = "`" + row[0] + "`";
    }
    return table;
}

/// How the last row of each sweep compares with its first.
Table growth_table(const Rows& rows) {
    const bool varies_workers =
        std::ranges::count(rows, rows[0].workers, &Measurement::workers) < std::ssize(rows);
    Table table = {{"Growth of", "Size", "Time", "Memory", "On the device"}};
    const auto growth = [](double now, double before) {
        return before > 0 ? times(now / before) : "";
    };
    for (const Rows& own : solutions_in(rows)) {
        const Measurement& first = own.front();
        const Measurement& last = own.back();
        if (varies_workers || has_same_size(first, last)) {
            continue;
        }
        // A short run of a peer's command ends before its memory is sampled.
        table.push_back(
            {label_of(last), growth(last.amount, first.amount), growth(last.seconds, first.seconds),
             last.is_peer ? "" : growth(last.peak_memory_bytes, first.peak_memory_bytes),
             growth(device_bytes(last), device_bytes(first))});
    }
    return table;
}

}  // namespace

std::string figures_of(const Report& report, const std::filesystem::path& machine,
                       Changes& changes) {
    const std::string folder = machine.filename();
    const Provenance& provenance = report.provenance;
    std::string text = fmt::format(
        "## {}\n\nCompiler {}; from [this report]({}/{}.json), made by:\n\n```sh\n{}\n```\n",
        provenance.machine, provenance.compiler, folder, report.assignment, provenance.command);
    for (const CaseResult& result : report.cases) {
        if (is_failure(result.verdict)) {
            text +=
                fmt::format("\n**Failed: {}, with {}.**\n", result.name, name_of(result.verdict));
        }
    }
    for (const Rows& rows : grouped_by(report.benchmarks, &Measurement::name)) {
        const Measurement& first = rows[0];
        text += fmt::format("\n### `{}`{}{}\n", first.name, first.about.empty() ? "" : ": ",
                            first.about);
        for (const Table& table : {times_table(report, rows), bounds_table(report, rows),
                                   copies_table(report, rows), growth_table(rows)}) {
            text += table.size() > 1 ? markdown_of(table) : "";
        }
        const auto add_picture = [&](const Markup& drawing, const char* suffix,
                                     const std::string& words) {
            if (!drawing.empty()) {
                const std::string file = report.assignment + "-" + first.name + suffix + ".svg";
                changes[machine / file] = chart::svg_file(drawing);
                text += fmt::format("\n![{}]({}/{})\n", words, folder, file);
            }
        };
        add_picture(drawing_of(report, rows), "", "The table of " + first.name + " as a chart");
        add_picture(draw(plot_traffic(report, rows)), "-traffic",
                    "The bytes a rank of " + first.name);
        // Where the driver copies, one step just follows the other.
        if (first.seconds_apart.empty()) {
            add_picture(draw(plot_tracks(report, rows)), "-time-line",
                        "The time line of " + first.name);
        }
    }
    if (!report.limits.empty()) {
        Table limits = limit_table(report);
        limits[0] = {"Limit", "Size", "Time", "Rate"};
        text += "\n### The machine in the same run\n" + markdown_of(limits) + "\n" +
                limit_table_note + "\n";
    }
    for (const std::string& note : report.notes) {
        text += "\n" + note + "\n";
    }
    return text;
}

}  // namespace strand::pages
