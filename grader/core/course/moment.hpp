/// \file
/// Deadlines and submission times.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace strand {

using Moment = std::chrono::sys_seconds;

/// What a date without a time of day means.
enum class BareDate { start_of_day, end_of_day };

/// Reads "2027-02-01 23:59", with optional seconds and offset, or a date that spells its month in
/// English, as Moodle does. Forms such as 01/02/2027 are ambiguous and give nothing. Without an
/// offset the time is that of `zone`, or this machine's if that is empty.
///
/// The C library takes the zone from the environment, so call this before starting threads.
std::optional<Moment> parse_moment(std::string_view text, const std::string& zone, BareDate bare);

/// Whether this machine knows a zone such as "Europe/Helsinki".
bool is_time_zone(const std::string& zone);

}  // namespace strand
