/// \file
/// Reduces the pages that a sanitizer prints to a sentence or two about the submission's own lines.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/core/run/diagnosis.hpp"

namespace strand {

/// A bad access or undefined behaviour, whichever sanitizer reports it.
std::optional<Diagnosis> diagnose_sanitizer(std::string_view output);

/// A line of a report, and the first line of the submission in the stack below it.
struct Paragraph {
    std::string_view heading;
    std::string place;
};

/// Up to the report's summary.
std::vector<Paragraph> paragraphs_of(std::string_view report);

/// The text after `start`, up to `end` or the end of the line.
std::string_view between(std::string_view text, std::string_view start, std::string_view end);

}  // namespace strand
