/// \file
/// What the three drivers share: main(), and the steps before and after the marked interval.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "grader/harness/driver.hpp"
#include "minimizers/grading/messages.hpp"

namespace strand::minimizers {

/// Each driver defines this, and main() calls it for every case.
Output run_case(Input& input, Context& context);

/// What a driver does for each value of `Input::task`.
using Tasks = std::map<std::string, std::function<Output(Input&, Context&)>>;

/// Lays out the reads that the solution gets, readies the heap for timing, and runs the case's
/// task.
Output run_task(const Tasks& tasks, Input& input, Context& context);

/// What goes back to the judge for `lists`.
Output answer(const Input& input, MinimizerLists lists);

/// Runs `find` as the marked interval, and answers with its lists.
Output measure_lists(const Input& input, Context& context,
                     const std::function<MinimizerLists()>& find);

}  // namespace strand::minimizers
