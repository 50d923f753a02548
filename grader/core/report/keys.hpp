/// \file
/// A struct names its JSON keys once, in `void keys_of(const Keys&, Struct&)`, for both ways.
#pragma once

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>

namespace strand {

template <class T, class = void>
struct Conversion : nlohmann::adl_serializer<T> {};

using StoredJson =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t,
                         std::uint64_t, double, std::allocator, Conversion>;

/// JSON has no infinity, so one that was written comes back as null.
template <>
struct Conversion<double> : nlohmann::adl_serializer<double> {
    static void from_json(const auto& json, double& number) {
        number = std::numeric_limits<double>::infinity();
        if (!json.is_null()) {
            adl_serializer::from_json(json, number);
        }
    }
};

template <class T>
struct Conversion<std::optional<T>> {
    static void to_json(StoredJson& json, const std::optional<T>& value) {
        json = value ? StoredJson(*value) : StoredJson();
    }
    static void from_json(const StoredJson& json, std::optional<T>& value) {
        value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
    }
};

/// Reads each member that it is shown from `from`, or else writes it to `to`.
struct Keys {
    const StoredJson* from = nullptr;
    StoredJson* to = nullptr;

    void operator()(const char* key, auto& member) const {
        if (from != nullptr) {
            from->at(key).get_to(member);
        } else {
            (*to)[key] = member;
        }
    }

    /// For a key that a stored file may lack.
    void if_stored(const char* key, auto& member) const {
        if (from == nullptr || from->contains(key)) {
            (*this)(key, member);
        }
    }

    /// For a key that is written only if it has a value.
    void if_set(const char* key, auto& member) const {
        if (from != nullptr || member) {
            if_stored(key, member);
        }
    }

    /// Whole marks are written as integers, and null is no mark.
    void marks(const char* key, double& score) const {
        if (from != nullptr) {
            nlohmann::from_json(from->at(key), score);
        } else {
            (*to)[key] =
                score == std::round(score) ? StoredJson(std::llround(score)) : StoredJson(score);
        }
    }
};

template <class T>
    requires requires(const Keys& keys, T& value) { keys_of(keys, value); }
struct Conversion<T> {
    static void to_json(StoredJson& json, T value) { keys_of(Keys{.to = &json}, value); }
    static void from_json(const StoredJson& json, T& value) { keys_of(Keys{.from = &json}, value); }
};

/// In a `keys_of(key, value)`: these members of `value` are stored, each under its own name.
#define STRAND_KEYS(...) NLOHMANN_JSON_PASTE(STRAND_KEY, __VA_ARGS__)
#define STRAND_KEY(member) key(#member, value.member);

/// All of the keys_of() of a struct that has no other kind of key.
#define STRAND_KEYS_OF(Struct, ...)                \
    void keys_of(const Keys& key, Struct& value) { \
        STRAND_KEYS(__VA_ARGS__)                   \
    }

}  // namespace strand
