#include "grader/core/check/behaviour.hpp"

#include <fmt/format.h>

#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr int most_workers_shown = 16;

std::string describe_threads(const std::string& case_name, const std::vector<double>& cpu_seconds) {
    if (cpu_seconds.empty() || cpu_seconds.size() > most_workers_shown) {
        return "";
    }
    std::string text = fmt::format("CPU time of each thread on {} (not marked):\n ", case_name);
    for (const double seconds : cpu_seconds) {
        text += "  " + format_seconds(seconds);
    }
    return text + "\n";
}

std::string describe_messages(const std::string& case_name, const std::vector<double>& bytes,
                              int ranks) {
    if (bytes.empty() || ranks > most_workers_shown) {
        return "";
    }
    std::string text = fmt::format("Bytes between ranks on {}:\n{:9}", case_name, "");
    for (int to = 0; to < ranks; ++to) {
        text += fmt::format("{:>11}", fmt::format("to {}", to));
    }
    for (int from = 0; from < ranks; ++from) {
        text += fmt::format("\n  from {:<2}", from);
        for (int to = 0; to < ranks; ++to) {
            text += fmt::format("{:>11.0f}", bytes[from * ranks + to]);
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
