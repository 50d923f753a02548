/// \file
/// What a solution was seen to do, from a run's raw counts into a report. The input must be public.
#pragma once

#include <string>

#include "grader/core/report/report.hpp"
#include "grader/core/toolchain/plan.hpp"

namespace strand {

/// Adds how the work and the messages were spread over the workers, if the counters tell. Only an
/// untimed run counts messages. `name` is the case's or the workload's.
void add_behaviour(const Plan& plan, const std::string& name, const Counters& counters, int workers,
                   Report& report);

}  // namespace strand
