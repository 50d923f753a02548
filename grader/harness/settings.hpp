#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

namespace strand {

/// A case's `set` table, or a user's `--set KEY=VALUE`. A bad value throws InputError.
struct Settings {
    std::map<std::string, std::string> values;

    [[nodiscard]] bool has(const std::string& key) const { return values.contains(key); }

    [[nodiscard]] std::string text(const std::string& key, std::string_view fallback = "") const;

    /// A whole number from `least` to `most`.
    [[nodiscard]] std::int64_t integer(const std::string& key, std::int64_t fallback,
                                       std::int64_t least = 0, std::int64_t most = INT64_MAX) const;

    [[nodiscard]] double real(const std::string& key, double fallback, double least = -HUGE_VAL,
                              double most = HUGE_VAL) const;

    /// One of `choices`; the first if the key is absent.
    [[nodiscard]] std::string choice(const std::string& key,
                                     std::initializer_list<std::string_view> choices) const;

    /// Refuses any other key, so that a misspelt one is not ignored.
    void allow_only(std::initializer_list<std::string_view> keys) const;

    static auto fields(auto& self) { return std::tie(self.values); }
};

}  // namespace strand
