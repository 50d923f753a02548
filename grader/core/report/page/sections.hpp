/// \file
/// The parts of a report's page, as HTML. Each is empty where the report has nothing for it.
#pragma once

#include <string>

#include "grader/core/report/report.hpp"

namespace strand {

/// The verdict and the marks, at a glance.
std::string outcome_html(const Report& report);
std::string stages_html(const Report& report);
/// The first failure in full, and the others folded.
std::string failures_html(const Report& report);
std::string cases_html(const Report& report);

std::string timings_html(const Report& report);
std::string benchmarks_html(const Report& report);
std::string threads_html(const Report& report);
std::string messages_html(const Report& report);

/// The simulator's counts by kernel, and beside the lines of the source.
std::string profile_html(const Report& report, const Profile& profile);

}  // namespace strand
