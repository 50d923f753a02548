/// \file
/// The page's sections on how work and messages were spread over the workers.
#pragma once

#include "grader/core/report/chart/chart.hpp"
#include "grader/core/report/report.hpp"

namespace strand {

chart::BarChart plot_threads(const Behaviour& behaviour);
Markup workers_html(const Report& report);

}  // namespace strand
