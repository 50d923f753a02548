#include "grader/core/course/moment.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <filesystem>

#include "grader/support/errors.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr std::array date_forms = {"%Y-%m-%d", "%Y/%m/%d", "%A %d %B %Y", "%A %B %d %Y",
                                   "%d %B %Y", "%B %d %Y", "%d-%B-%Y"};
constexpr std::array time_forms = {" %I:%M:%S %p", " %I:%M %p", "T%H:%M:%S",
                                   "T%H:%M",       " %H:%M:%S", " %H:%M"};

/// Reads the first of `forms` that `rest` starts with, and moves past it.
template <class Forms>
bool read_form(const char*& rest, const Forms& forms, std::tm& fields) {
    for (const char* form : forms) {
        std::tm attempt = fields;
        if (const char* end = ::strptime(rest, form, &attempt)) {
            rest = end;
            fields = attempt;
            return true;
        }
    }
    return false;
}

/// Also refuses years of two digits, which may as well be days.
bool is_real_date(const std::tm& fields) {
    using namespace std::chrono;
    const year_month_day date = year(1900 + fields.tm_year) / (fields.tm_mon + 1) / fields.tm_mday;
    return date.ok() && date.year() >= year(2000);
}

}  // namespace

std::optional<Moment> parse_moment(std::string_view text, const std::string& zone, BareDate bare) {
    std::string plain(trim(text));
    std::ranges::replace(plain, ',', ' ');
    const char* rest = plain.c_str();
    std::tm fields = {};
    if (!read_form(rest, date_forms, fields) || !is_real_date(fields)) {
        return std::nullopt;
    }
    if (!read_form(rest, time_forms, fields) && bare == BareDate::end_of_day) {
        fields.tm_hour = 23;
        fields.tm_min = fields.tm_sec = 59;
    }
    if (*rest == '.') {
        rest += std::min(std::string_view(rest).find_first_not_of(".0123456789"),
                         std::string_view(rest).size());
    }
    const bool has_offset = read_form(rest, std::array{" %z", " UTC"}, fields);
    if (*rest != '\0') {
        return std::nullopt;
    }
    if (has_offset) {
        const long offset = fields.tm_gmtoff;
        return Moment(std::chrono::seconds(::timegm(&fields) - offset));
    }
    if (!zone.empty()) {
        checked(::setenv("TZ", zone.c_str(), 1), "choose the time zone");
    }
    fields.tm_isdst = -1;
    return Moment(std::chrono::seconds(std::mktime(&fields)));
}

bool is_time_zone(const std::string& zone) {
    const std::filesystem::path folder =
        environment_variable("TZDIR").value_or("/usr/share/zoneinfo");
    return zone == "UTC" || is_regular_file(folder / zone);
}

}  // namespace strand
