/// \file
/// What a solution was seen to do, from a run's raw counts into a report. The input must be public.
#pragma once

#include <optional>
#include <string>

#include "grader/core/course/sources.hpp"
#include "grader/core/report/report.hpp"
#include "grader/harness/counters.hpp"
#include "grader/sim/results.hpp"

namespace strand {

/// Adds how the work and the messages were spread over threads or ranks, if the counters tell.
/// Only an untimed run counts messages. `name` is the case's or the workload's.
void add_behaviour(const std::string& name, const Counters& counters, int workers, Report& report);

/// Adds the simulator's counts by kernel and by line of `submission` and of the course's
/// `given_headers` that it calls into. Of the `target` rung's counts, only the totals are kept.
void add_profile(const std::string& name, const sim::Results& results,
                 const std::optional<sim::Results>& target, const Submission& submission,
                 const FileSet& given_headers, Report& report);

}  // namespace strand
