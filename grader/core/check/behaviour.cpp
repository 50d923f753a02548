#include "grader/core/check/behaviour.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grader/core/report/chart/chart.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr int most_workers_shown = 16;

std::string describe_threads(const std::string& case_name, const std::vector<double>& cpu_seconds) {
    if (cpu_seconds.empty() || cpu_seconds.size() > most_workers_shown) {
        return "";
    }
    std::string text = fmt::format("CPU time of each thread on {} (not marked):\n ", case_name);
    constexpr std::size_t per_line = 8;
    for (std::size_t thread = 0; thread < cpu_seconds.size(); ++thread) {
        text += (thread > 0 && thread % per_line == 0 ? "\n   " : "  ") +
                format_seconds(cpu_seconds[thread]);
    }
    return text + "\n";
}

std::string describe_messages(const std::string& case_name, const std::vector<double>& bytes,
                              int ranks) {
    if (bytes.empty() || ranks > most_workers_shown) {
        return "";
    }
    constexpr int terminal_width = 80;
    constexpr int label_width = 9;
    const int width = std::min(11, (terminal_width - label_width) / ranks);
    const double largest = std::ranges::max(bytes);
    double unit = 1;
    while (std::isfinite(largest) && std::round(largest / unit) >= std::pow(10, width - 1)) {
        unit *= 10;
    }
    const std::string scale =
        unit > 1 ? ", in units of " + chart::format_value(unit, chart::Unit::bytes) : "";
    std::string text =
        fmt::format("Bytes between ranks on {}{}:\n{:>{}}", case_name, scale, "to", label_width);
    for (int to = 0; to < ranks; ++to) {
        text += fmt::format("{:>{}}", to, width);
    }
    for (int from = 0; from < ranks; ++from) {
        text += fmt::format("\n  from {:<2}", from);
        for (int to = 0; to < ranks; ++to) {
            const double units = bytes[from * ranks + to] / unit;
            text += fmt::format(
                "{:>{}}", units > 0 && units < 1 ? "<1" : fmt::format("{:.0f}", units), width);
        }
    }
    return text + "\n";
}

}  // namespace

void add_behaviour(const Plan& plan, const std::string& name, const Counters& counters, int workers,
                   Report& report) {
    const auto list = [&](const std::optional<Counter>& counter) {
        return counter ? counters.list(counter->name) : std::vector<double>();
    };
    Behaviour behaviour = {name, workers, list(plan.worker_seconds), list(plan.message_bytes)};
    if (std::ssize(behaviour.rank_bytes) != workers * workers) {
        behaviour.rank_bytes.clear();
    }
    if (!behaviour.thread_seconds.empty() || !behaviour.rank_bytes.empty()) {
        report.counts += describe_threads(name, behaviour.thread_seconds) +
                         describe_messages(name, behaviour.rank_bytes, workers);
        report.behaviours.push_back(std::move(behaviour));
    }
}

}  // namespace strand
