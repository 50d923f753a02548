/// \file
/// The parts of exhibits_html().
#pragma once

#include "grader/core/report/chart/chart.hpp"
#include "grader/core/report/report.hpp"

namespace strand {

chart::BarChart plot_threads(const Behaviour& behaviour);
Markup workers_html(const Report& report);

/// The simulator's counts by kernel, and beside the lines of the source.
Markup traffic_html(const Report& report, const Profile& profile);

}  // namespace strand
