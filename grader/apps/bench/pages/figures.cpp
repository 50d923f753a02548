#include "grader/apps/bench/pages/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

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

/// One workload's tables.
class WorkloadTables {
public:
    WorkloadTables(const Report& report, const Rows& rows)
        : report_(report), solutions_(grouped_by(rows, &Measurement::solution)) {
        // The slowest comes first, as on a ladder, and peers last.
        std::ranges::sort(solutions_, {}, [](const Rows& own) {
            return std::tuple(own[0].is_peer, rate_of(own.back()), own[0].solution);
        });
        for (const Measurement& row : rows) {
            varies_workers_ = varies_workers_ || row.workers != rows[0].workers;
        }
    }

    [[nodiscard]] Table table() const {
        Table table = {{"Solution", "Size", "Workers", "Time", "Rate", "Against `baseline`",
                        fmt::format("Against `{}`", report_.target), "Efficiency", "End to end",
                        "Memory", "On the device"}};
        for (const Rows& own : solutions_) {
            for (const Measurement& row : own) {
                table.push_back({label_of(row), with_prefix(row.amount, row.unit),
                                 report_.backend == "cpu" ? std::to_string(row.workers) : "",
                                 format_seconds(row.seconds),
                                 with_prefix(rate_of(row), row.unit + "/s"),
                                 against("baseline", row),
                                 report_.target == "baseline" ? "" : against(report_.target, row),
                                 efficiency(row, own[0]), end_to_end(row),
                                 mebibytes(static_cast<double>(row.peak_memory_bytes)),
                                 mebibytes(device_bytes(row))});
            }
        }
        return table;
    }

    [[nodiscard]] Table bounds_table() const {
        Table table = {{"Solution", "Workers", "Compute alone", "Transfer alone",
                        "Its time over the larger",
                        fmt::format("With the transfer of `{}`", report_.target)}};
        for (const Rows& own : solutions_) {
            for (const Measurement& row : own | std::views::filter(has_bounds)) {
                const double compute = row.bounds.at("compute");
                const auto over_bound = [&](const Measurement& sender) {
                    return times(row.seconds / std::max(compute, sender.bounds.at("transfer")));
                };
                const Measurement* target = row_beside(report_.target, row);
                const bool has_other = target != nullptr && target != &row && has_bounds(*target);
                table.push_back({label_of(row), std::to_string(row.workers),
                                 format_seconds(compute), format_seconds(row.bounds.at("transfer")),
                                 over_bound(row), has_other ? over_bound(*target) : ""});
            }
        }
        return table;
    }

    /// How the last row of each sweep compares with its first.
    [[nodiscard]] Table growth_table() const {
        Table table = {{"Growth of", "Size", "Time", "Memory", "On the device"}};
        const auto growth = [](double now, double before) {
            return before > 0 ? times(now / before) : "";
        };
        for (const Rows& own : solutions_) {
            const Measurement& first = own.front();
            const Measurement& last = own.back();
            if (varies_workers_ || has_same_size(first, last)) {
                continue;
            }
            // A short run of a peer's command ends before its memory is sampled.
            table.push_back(
                {label_of(last), growth(last.amount, first.amount),
                 growth(last.seconds, first.seconds),
                 last.is_peer ? "" : growth(last.peak_memory_bytes, first.peak_memory_bytes),
                 growth(device_bytes(last), device_bytes(first))});
        }
        return table;
    }

private:
    static std::string label_of(const Measurement& row) {
        return row.is_peer ? row.solution + " (peer)" : "`" + row.solution + "`";
    }

    static bool has_bounds(const Measurement& row) {
        return row.bounds.contains("compute") && row.bounds.contains("transfer");
    }

    /// The row of `rung` with the same size and workers as `row`, if there is one.
    [[nodiscard]] const Measurement* row_beside(const std::string& rung,
                                                const Measurement& row) const {
        for (const Measurement& other : solutions_ | std::views::join) {
            if (other.solution == rung && !other.is_peer && other.workers == row.workers &&
                has_same_size(other, row)) {
                return &other;
            }
        }
        return nullptr;
    }

    /// By rates, since a peer may get only a part of the input.
    [[nodiscard]] std::string against(const std::string& rung, const Measurement& row) const {
        const Measurement* other = row_beside(rung, row);
        return other == nullptr ? "" : times(rate_of(row) / rate_of(*other));
    }

    static std::string efficiency(const Measurement& row, const Measurement& first) {
        return first.workers == 1 && row.workers > 1 && has_same_size(row, first)
                   ? fmt::format("{:.0f} %", 100 * first.seconds / row.seconds / row.workers)
                   : "";
    }

    static std::string end_to_end(const Measurement& row) {
        double total = row.seconds;
        for (const auto& [name, seconds] : row.seconds_apart) {
            total += seconds;
        }
        return row.seconds_apart.empty() ? "" : format_seconds(total);
    }

    const Report& report_;
    std::vector<Rows> solutions_;
    bool varies_workers_ = false;
};

}  // namespace

Figures figures_of(const Report& report, const std::string& folder) {
    const Provenance& provenance = report.provenance;
    Figures figures;
    std::string& text = figures.markdown;
    text = fmt::format(
        "## {}\n\nCompiler {}; from [this report]({}/{}.json), made by:\n\n```sh\n{}\n```\n",
        provenance.machine, provenance.compiler, folder, report.assignment, provenance.command);
    for (const CaseResult& result : report.cases) {
        if (is_failure(result.verdict)) {
            text +=
                fmt::format("\n**Failed: {}, with {}.**\n", result.name, name_of(result.verdict));
        }
    }
    for (const Rows& rows : grouped_by(report.benchmarks, &Measurement::name)) {
        const WorkloadTables workload(report, rows);
        const Measurement& first = rows[0];
        text += fmt::format("\n### `{}`{}{}\n", first.name, first.about.empty() ? "" : ": ",
                            first.about);
        for (const Table& table :
             {workload.table(), workload.bounds_table(), workload.growth_table()}) {
            text += table.size() > 1 ? markdown_of(table) : "";
        }
        if (const Markup drawing = drawing_of(report, rows); !drawing.empty()) {
            const std::string path =
                fmt::format("{}/{}-{}.svg", folder, report.assignment, first.name);
            figures.charts[path] = chart::svg_file(drawing);
            text += fmt::format("\n![The table of {} as a chart]({})\n", first.name, path);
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
    return figures;
}

}  // namespace strand::pages
