/// \file
/// What a solution asks of a GPU on one input, whichever card that is.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "grader/sim/profiler/format.hpp"
#include "grader/support/symbolizer.hpp"

namespace strand::estimate {

using sim::Counts;
using sim::Spot;

/// As grader/sim/profiler/format.hpp has it.
struct Part {
    std::string kind;
    std::string name = {};
    std::string identity = {};
    Counts counts = {};
    /// By Spot: a stack, and after find_lines() "FILE:LINE". Empty if it is not known.
    std::array<std::string, sim::spot_names.size()> places = {};

    [[nodiscard]] bool runs_code() const { return kind == "kernel" || kind == "library"; }
    /// That of the origin, where the spot has none.
    [[nodiscard]] const std::string& place_of(Spot spot) const;
    /// For people.
    [[nodiscard]] std::string title() const;
};

struct Work {
    std::vector<Part> parts = {};  ///< In the order in which they began.
    /// Why its time is less sure than usual. Each can follow "since".
    std::vector<std::string> doubts = {};
    std::string failure = {};  ///< Why it is not known at all, likewise.
    double events = 0;         ///< What it cost to profile.

    [[nodiscard]] const Part* find(const Part& same) const;
};

/// Reads a profiled program's log, or what to_text() wrote. What is malformed is skipped.
Work read_work(std::string_view text);
std::string to_text(const Work& work);

/// Turns the stacks of all `works`, which come from one program, into the user's lines.
void find_lines(const std::vector<Work*>& works, const Symbolizer& symbolizer);

/// Without its lines and the names of its kernels, which would hint at the answer.
Work anonymous(Work work);

}  // namespace strand::estimate
