#include "grader/core/course/moment.hpp"

#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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

Moment add_days(Moment moment, double days, const std::string& zone) {
    constexpr int seconds_a_day = 24 * 60 * 60;
    const auto whole = static_cast<std::int64_t>(days);
    if (whole != 0) {
        const absl::TimeZone clocks = load_zone(zone);
        const absl::CivilSecond start =
            absl::ToCivilSecond(absl::FromUnixSeconds(moment.time_since_epoch().count()), clocks);
        const auto found = clocks.At(start + whole * seconds_a_day);
        moment = Moment(std::chrono::seconds(absl::ToUnixSeconds(std::max(found.pre, found.post))));
    }
    return moment + std::chrono::seconds(std::llround((days - whole) * seconds_a_day));
}

std::chrono::seconds calendar_delay(Moment due, Moment submitted, const std::string& zone) {
    using std::chrono::days;
    if (submitted <= due) {
        return submitted - due;
    }
    int whole = days_begun(submitted - due);
    while (add_days(due, whole, zone) >= submitted) {
        --whole;
    }
    return days(whole) +
           std::min<std::chrono::seconds>(submitted - add_days(due, whole, zone), days(1));
}

int days_begun(std::chrono::seconds delay) {
    return std::max(0, static_cast<int>(std::chrono::ceil<std::chrono::days>(delay).count()));
}

bool is_time_zone(const std::string& zone) {
    absl::TimeZone loaded;
    return !zone.empty() && absl::LoadTimeZone(zone, &loaded);
}

std::string format_moment(Moment moment, const std::string& zone) {
    return absl::FormatTime("%Y-%m-%d %H:%M %Z",
                            absl::FromUnixSeconds(moment.time_since_epoch().count()),
                            load_zone(zone));
}

}  // namespace strand
