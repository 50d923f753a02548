#include "grader/apps/classroom/lateness.hpp"

#include <fmt/format.h>

#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

std::string format_delay(std::chrono::seconds delay) {
    using namespace std::chrono;
    const auto whole_days = floor<days>(delay);
    const hh_mm_ss rest(ceil<minutes>(delay - whole_days));
    return fmt::format("{}{} h {} min",
                       whole_days.count() > 0 ? counted(whole_days.count(), "day") + " " : "",
                       rest.hours().count(), rest.minutes().count());
}

}  // namespace

Lateness weigh_lateness(std::chrono::seconds delay, const LatePolicy& policy,
                        const Balance& balance) {
    Lateness lateness = {.grounds =
                             fmt::format("{} {} {} {} {}", delay.count(), policy.percent_per_day,
                                         policy.grace.count(), policy.zero_after_days.value_or(-1),
                                         balance.usable)};
    if (delay <= policy.grace) {
        return lateness;
    }
    lateness.delay = format_delay(delay);
    lateness.percent = policy.percent_for(delay);
    if (lateness.percent > 0 && !balance.doubt.empty()) {
        lateness.percent = 0;
        lateness.doubt = balance.doubt;
        return lateness;
    }
    for (int days = 1; days <= balance.usable; ++days) {
        if (const double cost = policy.percent_for(delay - std::chrono::days(days));
            cost < lateness.percent) {
            lateness.percent = cost;
            lateness.days_spent = days;
            lateness.days_left = balance.days - days;
        }
    }
    return lateness;
}

}  // namespace strand::classroom
