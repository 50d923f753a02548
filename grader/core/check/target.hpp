/// \file
/// The target rung, as far as this copy of the course has it: its source, or in a student's bundle
/// a prebuilt program and a record of its speed-ups and counts.
#pragma once

#include <optional>
#include <string>

#include "grader/core/check/tally.hpp"
#include "grader/core/check/trials.hpp"

namespace strand {

/// Whether there is anything to time a submission against: a program, or expected speed-ups.
bool has_target(const Assignment& assignment);

/// The target rung, ready to be timed. Throws MachineError if its source does not build. A
/// prebuilt program counts only if it runs on this machine.
std::optional<Program> target_program(Workshop& workshop);

/// Where there is no target program: how many times as fast as the serial solution it would be on
/// the timed case `name`.
double expected_speedup(const Workshop& workshop, const std::string& name, int workers);

/// The target rung's counts on a `profile` case.
std::optional<Totals> target_totals(const Workshop& workshop, const Trial& trial);

/// These build a rung from its source. They throw MachineError if that fails.
Program build_rung(const Workshop& workshop, const std::string& rung, const Build& build);
inline Program build_target(const Workshop& workshop, const Build& build) {
    return build_rung(workshop, workshop.assignment().speed.target, build);
}

/// One input of a timed case, the same each time, for at most `workers` workers.
PreparedInput sample_timed_input(Workshop& workshop, const Recipe& recipe, int workers);

}  // namespace strand
