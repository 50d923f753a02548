/// \file
/// All that the rest of a report asks about threads, messages and kernels.
#pragma once

#include "grader/core/report/markup.hpp"
#include "grader/core/report/report.hpp"

namespace strand {

struct Keys;

/// Reads or writes the report's behaviours and profiles.
void exhibit_keys(const Keys& key, Report& report);
/// Their sections of the page.
Markup exhibits_html(const Report& report);

/// Where the solution ran, to follow its name: ", on a GPU".
std::string place_of_run(const Report& report);
/// Why a stage passes with `count` cases not run: " (2 only on a GPU)".
std::string note_on_skipped(const Report& report, int count);
inline constexpr const char* leak_title = "Device memory not freed";
/// At the peak; 0 if there is no device.
double device_bytes(const Effort& effort);

}  // namespace strand
