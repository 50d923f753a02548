/// \file
/// What a student's bundle keeps of a target rung, in place of its source.
#pragma once

#include <map>
#include <string>

#include "grader/core/check/tally.hpp"
#include "grader/core/course/assignment.hpp"

namespace strand {

/// How many times as fast as the serial solution the rung was, by number of workers.
using Speedups = std::map<int, double>;

struct TargetRecord {
    std::string machine;                       ///< Where the speed-ups were measured.
    std::map<std::string, Speedups> speedups;  ///< By timed case.
    std::map<std::string, Totals> counts;      ///< By `profile` case.
    /// By timed case: what a model needs to estimate its time, in the model's own words.
    std::map<std::string, std::string> work = {};
};

/// Where a bundle has the record, and the prebuilt program, from its top folder.
inline fs::path target_record_path(const Assignment& assignment) {
    return fs::path("targets") / assignment.name / "target.toml";
}
inline fs::path target_program_path(const Assignment& assignment) {
    return target_record_path(assignment).replace_filename("program");
}

/// The record as a file.
std::string to_toml(const TargetRecord& record);

/// The course's record for `assignment`; empty if it has none.
TargetRecord load_target_record(const Assignment& assignment);

/// The speed-up with any number of workers, by Amdahl's law through the two nearest measurements.
/// Beyond them it never falls, and never grows faster than the workers do.
double speedup_with(const Speedups& measured, int workers);

}  // namespace strand
