/// \file
/// Deadlines and submission times.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace strand {

using Moment = std::chrono::sys_seconds;

/// What a date without a time of day means.
enum class BareDate { start_of_day, end_of_day };

/// Reads "2027-02-01 23:59", with optional seconds and offset, or a date that spells its month in
/// English, as Moodle does. Forms such as 01/02/2027 are ambiguous and give nothing. Without an
/// offset the time is that of `zone`, or this machine's if that is empty; InputError if it is
/// unknown. When clocks go back, an hour comes twice: `end_of_day`, as for a deadline, takes the
/// later one and `start_of_day` the earlier, so that the doubt never makes anyone late.
std::optional<Moment> parse_moment(std::string text, const std::string& zone, BareDate bare);

/// Whether this machine knows a zone such as "Europe/Helsinki".
bool is_time_zone(const std::string& zone);

}  // namespace strand
