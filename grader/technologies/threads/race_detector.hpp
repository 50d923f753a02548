/// \file
/// ThreadSanitizer, for any technology whose workers share memory.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "grader/core/run/diagnosis.hpp"
#include "grader/core/toolchain/plan.hpp"

namespace strand::threads {

/// The plan's build with ThreadSanitizer, which is added if it has none yet. `advice` ends the
/// message of a race. Null if the plan's compiler is not the host's.
Build* add_race_detector(Plan& plan, const std::string& advice);

/// The first race that ThreadSanitizer reports in `output`.
std::optional<Diagnosis> diagnose_race(std::string_view output, const std::string& advice);

}  // namespace strand::threads
