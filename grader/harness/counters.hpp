#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

namespace strand {

/// One thing that a technology measures. Its `counters.hpp` has a constant for each.
struct Counter {
    const char* name;
};

/// What a submission was seen to do during the marked interval. Each counter has a list of
/// numbers: those of rank 0, then those of rank 1, and so on.
struct Counters {
    std::map<std::string, std::vector<double>> values;
    /// In a judge: all that some run of this check measures. It does not travel with the values.
    std::vector<std::string> measurable = {};

    /// Whether this run measured `counter`. If not, another does, and the rule is applied there.
    /// Throws if none does: the rule would never be applied.
    [[nodiscard]] bool has(Counter counter) const {
        if (!has(counter.name) && std::ranges::count(measurable, counter.name) == 0) {
            throw std::logic_error(std::string("a rule needs ") + counter.name +
                                   ", which nothing in the assignment's `uses` measures");
        }
        return has(counter.name);
    }

    /// Throws if this run did not measure `counter`, so that no rule takes it for 0.
    [[nodiscard]] const std::vector<double>& list(Counter counter) const {
        if (!has(counter)) {
            throw std::logic_error(std::string("a rule reads ") + counter.name +
                                   " in a run that did not measure it. Ask has() first");
        }
        return values.at(counter.name);
    }

    [[nodiscard]] double sum(Counter counter) const {
        return std::accumulate(list(counter).begin(), list(counter).end(), 0.0);
    }

    void add(Counter counter, double value) { add(counter.name, value); }

    // By name, for what a driver counts itself with Context::count(). An absent one is empty.
    void add(const std::string& name, double value) { values[name].push_back(value); }

    [[nodiscard]] bool has(const std::string& name) const { return values.contains(name); }

    [[nodiscard]] std::vector<double> list(const std::string& name) const {
        return has(name) ? values.at(name) : std::vector<double>();
    }

    [[nodiscard]] double sum(const std::string& name) const {
        const std::vector<double> numbers = list(name);
        return std::accumulate(numbers.begin(), numbers.end(), 0.0);
    }

    static auto fields(auto& self) { return std::tie(self.values); }
};

}  // namespace strand
