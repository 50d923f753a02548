#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "grader/core/report/report.hpp"

namespace strand {

std::string to_json_text(const Report& report);

/// The reverse of to_json_text(). Gives nothing for any other text, or for a part of one.
/// Throws InputError, naming `origin`, for a report of a newer format.
std::optional<Report> report_from_json(std::string_view text,
                                       std::string_view origin = "the report");

/// `bytes` as a report holds them: whatever is not UTF-8 becomes U+FFFD.
std::string as_utf8(const std::string& bytes);

}  // namespace strand
