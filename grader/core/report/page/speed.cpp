// The sections about time, threads and messages.
#include <algorithm>

#include "grader/core/report/page/elements.hpp"
#include "grader/core/report/page/sections.hpp"
#include "grader/core/report/plots.hpp"

namespace strand {
namespace {

/// A longer table would push the next workload's charts out of sight.
constexpr std::size_t most_open_rows = 12;

std::vector<std::vector<Measurement>> workloads_of(const Report& report) {
    std::vector<std::vector<Measurement>> workloads;
    for (const Measurement& row : report.benchmarks) {
        const auto found = std::ranges::find(
            workloads, row.name, [](const std::vector<Measurement>& rows) { return rows[0].name; });
        (found != workloads.end() ? *found : workloads.emplace_back()).push_back(row);
    }
    return workloads;
}

std::string workload_html(const Report& report, const std::vector<Measurement>& rows) {
    Report part = report;
    part.benchmarks = rows;
    Table cells = benchmark_table(part);
    for (std::vector<std::string>& row : cells) {
        row.erase(row.begin());  // The heading names the workload.
    }
    const std::string table = html_table(cells);
    return html_section(
        "Workload " + rows[0].name,
        html_paragraph(rows[0].about, "aside") +
            html_charts(draw(plot_speedup(report, rows)) +
                        draw(plot_time_by_workers(report, rows)) +
                        draw(plot_time_by_size(report, rows)) +
                        draw(plot_rate_by_size(report, rows)) + draw(plot_times(report, rows)) +
                        draw(plot_rates(report, rows)) + draw(plot_bounds(report, rows))) +
            (rows.size() > most_open_rows ? html_folded("The numbers", table) : table));
}

std::string threads_chart(const std::string& name, const Effort& effort) {
    const auto seconds = effort.counters.find("threads.cpu_seconds");
    return seconds == effort.counters.end() || effort.workers < 2
               ? ""
               : draw(plot_threads({name, effort.workers, seconds->second}));
}

}  // namespace

std::string timings_html(const Report& report) {
    return html_charts(draw(plot_ratios(report)) + draw(plot_gains(report))) +
           html_table(timing_table(report));
}

std::string benchmarks_html(const Report& report) {
    std::string html;
    for (const std::vector<Measurement>& rows : workloads_of(report)) {
        html += workload_html(report, rows);
    }
    if (!report.limits.empty()) {
        html += html_section("What the machine can do", html_paragraph(limit_table_note, "aside") +
                                                            html_table(limit_table(report)));
    }
    return html;
}

std::string threads_html(const Report& report) {
    std::string charts;
    for (const Timing& timing : report.timings) {
        charts += threads_chart(timing.name, timing);
    }
    // A workload's last row is its largest, with the most workers.
    for (const std::vector<Measurement>& rows : workloads_of(report)) {
        const auto last = std::find_if(rows.rbegin(), rows.rend(), [&](const Measurement& row) {
            return row.solution == report.provenance.solution;
        });
        charts += last == rows.rend() ? "" : threads_chart(last->name, *last);
    }
    for (const Behaviour& behaviour : report.behaviours) {
        charts += draw(plot_threads(behaviour));
    }
    return html_charts(charts,
                       "A run lasts as long as its busiest thread, so one long bar means idle "
                       "cores. Threads are numbered in the order in which they ended, and the "
                       "calling thread is not among them. None of this is marked.");
}

std::string messages_html(const Report& report) {
    std::string charts;
    for (const Behaviour& behaviour : report.behaviours) {
        charts += draw(plot_messages(behaviour));
    }
    return html_charts(charts,
                       "What the solution's MPI calls asked to move, counted in an untimed run. A "
                       "rank with a full row or column has its own link as the bottleneck. What a "
                       "rank sends to itself is not counted.");
}

}  // namespace strand
