// From an assignment's `[[bench]]` tables and the command line to the inputs that are measured.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/apps/bench/bench.hpp"
#include "grader/support/resources.hpp"
#include "grader/support/sha256.hpp"

namespace strand {

std::vector<Benchmark> chosen_workloads(const Assignment& assignment, const BenchOptions& choice) {
    std::vector<Benchmark> chosen;
    std::vector<std::string> names;
    const bool wants_sweep =
        choice.settings.has("start") || choice.settings.has("step") || choice.settings.has("max");
    for (const Benchmark& benchmark : assignment.benchmarks) {
        names.push_back(benchmark.name);
        const bool by_default =
            (choice.heavy || !benchmark.heavy) && (!wants_sweep || benchmark.sweep);
        if (choice.only.empty() ? by_default
                                : std::ranges::count(choice.only, benchmark.name) > 0) {
            chosen.push_back(benchmark);
        }
    }
    for (const TimedCase& timed : assignment.timed) {
        if (std::ranges::count(names, timed.name) > 0) {
            continue;
        }
        names.push_back(timed.name);
        if (std::ranges::count(choice.only, timed.name) > 0) {
            chosen.push_back({static_cast<const Recipe&>(timed), {timed.workers}, {}, {}});
        }
    }
    if (chosen.empty() || chosen.size() < choice.only.size()) {
        throw InputError(fmt::format(
            "{} has no such workload{}. Its workloads and timed cases are: {}.", assignment.name,
            wants_sweep ? " with a sweep" : "", fmt::join(names, ", ")));
    }
    return chosen;
}

std::vector<CaseSpec> specs_of(const Benchmark& benchmark, const BenchOptions& choice) {
    constexpr std::int64_t most_sweep_points = 1000;
    CaseSpec spec = spec_for(benchmark, seed_from(benchmark.name));
    spec.timed = true;
    spec.files = choice.files.empty() ? spec.files : choice.files;
    for (const auto& [key, value] : choice.settings.values) {
        if (key != "start" && key != "step" && key != "max") {
            spec.settings.values[key] = value;
        }
    }
    Sweep sweep = {.key = "", .start = 0, .step = 1, .max = 0};
    if (benchmark.sweep) {
        sweep = {benchmark.sweep->key, choice.settings.integer("start", benchmark.sweep->start),
                 choice.settings.integer("step", benchmark.sweep->step, 1),
                 choice.settings.integer("max", benchmark.sweep->max)};
    }
    const std::int64_t steps = (sweep.max - sweep.start) / sweep.step;
    if (sweep.max < sweep.start || steps >= most_sweep_points) {
        throw InputError(
            fmt::format("start={} step={} max={} is not a sweep of 1 to {} sizes. Set all three.",
                        sweep.start, sweep.step, sweep.max, most_sweep_points));
    }
    std::vector<int> counts = benchmark.worker_counts;
    for (int& workers : counts) {
        workers = choice.workers.value_or(std::min(workers, usable_cores()));
    }
    counts.erase(std::unique(counts.begin(), counts.end()), counts.end());

    std::vector<CaseSpec> specs;
    for (std::int64_t i = 0; i <= steps; ++i) {
        if (benchmark.sweep) {
            spec.settings.values[sweep.key] = std::to_string(sweep.start + i * sweep.step);
        }
        for (const int workers : counts) {
            spec.workers = workers;
            specs.push_back(spec);
        }
    }
    return specs;
}

}  // namespace strand
