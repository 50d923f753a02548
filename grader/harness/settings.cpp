#include "grader/harness/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

[[noreturn]] void refuse(const std::string& key, const std::string& value, std::string_view rule) {
    throw InputError(
        fmt::format("{}={} is not allowed: set {} to {}.", key, printable(value), key, rule));
}

}  // namespace

std::string Settings::text(const std::string& key, std::string_view fallback) const {
    return has(key) ? values.at(key) : std::string(fallback);
}

std::int64_t Settings::integer(const std::string& key, std::int64_t fallback, std::int64_t least,
                               std::int64_t most) const {
    if (!has(key)) {
        return fallback;
    }
    const auto value = parse_number<std::int64_t>(text(key));
    if (!value || *value < least || *value > most) {
        refuse(key, text(key),
               most == INT64_MAX ? fmt::format("a whole number of at least {}", least)
                                 : fmt::format("a whole number from {} to {}", least, most));
    }
    return *value;
}

double Settings::real(const std::string& key, double fallback, double least, double most) const {
    const auto value = has(key) ? parse_number<double>(text(key)) : fallback;
    if (!value || (has(key) && (std::isnan(*value) || *value < least || *value > most))) {
        refuse(key, text(key),
               std::isinf(least) && std::isinf(most)
                   ? "a number such as 0.25"
                   : fmt::format("a number from {} to {}", least, most));
    }
    return *value;
}

std::string Settings::choice(const std::string& key,
                             std::initializer_list<std::string_view> choices) const {
    std::string value = text(key, *choices.begin());
    if (std::ranges::count(choices, value) == 0) {
        refuse(key, value,
               fmt::format("one of: {}", fmt::join(choices.begin(), choices.end(), ", ")));
    }
    return value;
}

void Settings::allow_only(std::initializer_list<std::string_view> keys) const {
    for (const auto& [key, value] : values) {
        if (std::ranges::count(keys, key) == 0) {
            throw InputError(fmt::format(
                "there is no setting named '{}'. {}.", printable(key),
                keys.size() == 0
                    ? "This assignment has none: leave it out"
                    : fmt::format("Use one of: {}", fmt::join(keys.begin(), keys.end(), ", "))));
        }
    }
}

}  // namespace strand
