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

/// The same time of day on the clocks of `zone`, this many days on. A part of a day is added as
/// hours. Where that time comes twice or not at all, it is the later reading.
Moment add_days(Moment moment, double days, const std::string& zone);

/// How long after `due` the other is, with every calendar day of `zone` counted as 24 hours, also
/// one on which the clocks change. It is not positive if that was in time.
std::chrono::seconds calendar_delay(Moment due, Moment submitted, const std::string& zone);

/// How many days a delay has begun: 1 for a second, 0 for none.
int days_begun(std::chrono::seconds delay);

/// Whether this machine knows a zone such as "Europe/Helsinki".
bool is_time_zone(const std::string& zone);

/// "2027-02-01 23:59 EET", on the clocks of `zone`.
std::string format_moment(Moment moment, const std::string& zone);

}  // namespace strand
