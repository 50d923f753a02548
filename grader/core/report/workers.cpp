#include "grader/core/report/workers.hpp"

#include <algorithm>
#include <numeric>

#include "grader/core/report/page/workers.html.hpp"
#include "grader/core/report/released_keys.hpp"
#include "grader/core/report/tables.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

chart::HeatMatrix plot_messages(const Behaviour& behaviour) {
    const std::vector<double>& bytes = behaviour.rank_bytes;
    const double total = std::accumulate(bytes.begin(), bytes.end(), 0.0);
    return {.title = "Bytes between ranks",
            .subtitle = "On " + behaviour.name + ", " +
                        chart::format_value(total, chart::Unit::bytes) + " in all.",
            .rows = "from rank",
            .columns = "to rank",
            .unit = chart::Unit::bytes,
            .order = static_cast<std::size_t>(std::max(behaviour.workers, 0)),
            .values = bytes};
}

Markup threads_chart(const std::string& name, const Effort& effort) {
    return effort.workers < 2 ? Markup()
                              : draw(plot_threads({name, effort.workers, thread_seconds(effort)}));
}

}  // namespace

chart::BarChart plot_threads(const Behaviour& behaviour) {
    const std::vector<double>& seconds = behaviour.thread_seconds;
    if (seconds.size() < 2) {
        return {};
    }
    const double mean =
        std::accumulate(seconds.begin(), seconds.end(), 0.0) / static_cast<double>(seconds.size());
    chart::BarChart plot = {.title = "Work per thread",
                            .subtitle = "On " + behaviour.name + ", ",
                            .axis = {"CPU time", chart::Unit::seconds},
                            .thresholds = {{"mean", mean}}};
    // Threads of different phases are not meant to take equally long.
    if (std::ssize(seconds) > behaviour.workers) {
        plot.subtitle += counted(seconds.size(), "thread") + " were started in all, for " +
                         counted(behaviour.workers, "worker") + ".";
    } else if (mean > 0) {
        plot.subtitle += "the busiest took " +
                         format_value(std::ranges::max(seconds) / mean, chart::Unit::times) +
                         " the mean.";
    }
    for (const double one : seconds) {
        plot.bars.push_back({"#" + std::to_string(plot.bars.size() + 1), one});
    }
    return plot;
}

Markup workers_html(const Report& report) {
    Markup threads;
    Markup messages;
    for (const Timing& timing : report.timings) {
        threads += threads_chart(timing.name, timing);
    }
    // A workload's last row is its largest, with the most workers.
    for (const auto& rows : grouped_by(report.benchmarks, &Measurement::name)) {
        const auto last = std::ranges::find(rows.rbegin(), rows.rend(), report.provenance.solution,
                                            &Measurement::solution);
        threads += last == rows.rend() ? Markup() : threads_chart(last->name, *last);
    }
    for (const Behaviour& behaviour : report.behaviours) {
        threads += draw(plot_threads(behaviour));
        messages += draw(plot_messages(behaviour));
    }
    // A stored report may have its counts as text alone.
    const bool is_drawn =
        report.profiles.empty() ? !report.behaviours.empty() : !report.profiles[0].html.empty();
    return render(
        embedded::workers_html,
        {{"threads", threads}, {"messages", messages}, {"counts", is_drawn ? "" : report.counts}});
}

}  // namespace strand
