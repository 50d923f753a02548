#include "grader/core/course/moment.hpp"

#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>

#include "grader/support/errors.hpp"
#include "grader/support/locations.hpp"

namespace strand {
namespace {

absl::TimeZone load_zone(const std::string& name) {
    // Left to itself, Abseil takes a TZ that it does not know for UTC.
    const std::string chosen =
        name.empty() ? environment_variable("TZ").value_or("localtime") : name;
    absl::TimeZone zone;
    if (!absl::LoadTimeZone(chosen.substr(chosen.starts_with(':') ? 1 : 0), &zone)) {
        throw InputError("this machine does not know the time zone '" + chosen +
                         "'. Set time_zone in course.toml, as in \"Europe/Helsinki\".");
    }
    return zone;
}

/// Years of two digits may as well be days, and Abseil also reads "infinite-future".
std::optional<absl::CivilSecond> read_form(const std::string& form, const std::string& text) {
    absl::Time time;
    if (!absl::ParseTime(form, text, &time, nullptr)) {
        return std::nullopt;
    }
    const absl::CivilSecond clock = absl::ToCivilSecond(time, absl::UTCTimeZone());
    return clock.year() >= 2000 && clock.year() <= 9999 ? std::optional(clock) : std::nullopt;
}

}  // namespace

std::optional<Moment> parse_moment(std::string text, const std::string& zone, BareDate bare) {
    std::ranges::replace(text, ',', ' ');
    const bool is_deadline = bare == BareDate::end_of_day;
    for (const std::string date : {"%Y-%m-%d", "%Y/%m/%d", "%A %d %B %Y", "%A %B %d %Y", "%d %B %Y",
                                   "%B %d %Y", "%d-%B-%Y"}) {
        for (const std::string time :
             {" %I:%M:%S %p", " %I:%M %p", "T%H:%M:%E*S", "T%H:%M", " %H:%M:%E*S", " %H:%M", ""}) {
            for (const std::string offset : {"", " %Ez", " UTC"}) {
                if (auto clock = read_form(fmt::format("{}{}{}", date, time, offset), text)) {
                    *clock += time.empty() && is_deadline ? 24 * 60 * 60 - 1 : 0;
                    const auto found = load_zone(offset.empty() ? zone : "UTC").At(*clock);
                    return Moment(std::chrono::seconds(absl::ToUnixSeconds(
                        is_deadline ? std::max(found.pre, found.post) : found.pre)));
                }
            }
        }
    }
    return std::nullopt;
}

bool is_time_zone(const std::string& zone) {
    absl::TimeZone loaded;
    return !zone.empty() && absl::LoadTimeZone(zone, &loaded);
}

}  // namespace strand
