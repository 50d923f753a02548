/// \file
/// What the judge and the driver send each other. `fields` lists the members that travel.
#pragma once

#include <tuple>
#include <vector>

#include "problem.hpp"

namespace strand {

/// The function of api.hpp that a case tests.
enum class Task { range, all };

struct Input {
    Task task = Task::all;
    int workers = 1;
    std::vector<Number> numbers;

    static auto fields(auto& self) { return std::tie(self.task, self.workers, self.numbers); }
};

struct Output {
    std::vector<Count> counts;

    static auto fields(auto& self) { return std::tie(self.counts); }
};

}  // namespace strand
