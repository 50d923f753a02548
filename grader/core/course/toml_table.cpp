#include "grader/core/course/toml_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "grader/support/files.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr std::size_t largest_file = std::size_t{4} << 20;

template <class T>
T read_value(const TomlTable& owner, const toml::table& table, const std::string& key,
             const std::optional<T>& fallback, std::string_view kind) {
    const toml::node* node = table.get(key);
    if (node == nullptr && fallback) {
        return *fallback;
    }
    if (node == nullptr) {
        owner.refuse(key, fmt::format("is missing. Add it, as {}", kind));
    }
    // toml++ would turn a number into a flag and back.
    const std::optional<T> value = node->value<T>();
    if (!value || node->is_boolean() != std::is_same_v<T, bool>) {
        owner.refuse(key, fmt::format("must be {}", kind));
    }
    return *value;
}

template <class T>
std::vector<T> read_list(const TomlTable& owner, const toml::table& table, const std::string& key,
                         std::string_view kind) {
    std::vector<T> values;
    const toml::array* array = table.get_as<toml::array>(key);
    if (table.contains(key) &&
        (array == nullptr || !(array->empty() || array->is_homogeneous<T>()))) {
        owner.refuse(key, fmt::format("must be a list of {}", kind));
    }
    for (std::size_t i = 0; array != nullptr && i < array->size(); ++i) {
        values.push_back((*array)[i].ref<T>());
    }
    return values;
}

}  // namespace

struct TomlTable::State {
    fs::path file;
    std::shared_ptr<const toml::table> document;
    const toml::table* table;
};

TomlTable::TomlTable(std::shared_ptr<const State> state) : state_(std::move(state)) {}

TomlTable::TomlTable() {
    static const toml::table empty;
    state_ = std::make_shared<State>(State{{}, nullptr, &empty});
}

TomlTable::TomlTable(const fs::path& file) {
    try {
        const auto document =
            std::make_shared<toml::table>(toml::parse(read_file(file, largest_file)));
        state_ = std::make_shared<State>(State{file, document, document.get()});
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}:{}: {}. Correct the line, and save the file as UTF-8.",
                                     file.string(), error.source().begin.line,
                                     printable(error.description())));
    }
}

bool TomlTable::has(const std::string& key) const {
    return state_->table->contains(key);
}

bool TomlTable::has_table(const std::string& key) const {
    return (*state_->table)[key].is_table();
}

std::vector<std::string> TomlTable::keys() const {
    std::vector<std::string> names;
    for (const auto& [key, value] : *state_->table) {
        names.emplace_back(key.str());
    }
    return names;
}

std::string TomlTable::part(const std::vector<std::string>& keys) const {
    toml::table kept = *state_->table;
    for (const std::string& key : this->keys()) {
        if (std::ranges::count(keys, key) == 0) {
            kept.erase(key);
        }
    }
    return (std::ostringstream() << kept).str();
}

std::string TomlTable::text(const std::string& key,
                            const std::optional<std::string>& fallback) const {
    return read_value(*this, *state_->table, key, fallback, "text in quotes");
}

bool TomlTable::flag(const std::string& key, bool fallback) const {
    return read_value<bool>(*this, *state_->table, key, fallback, "true or false");
}

std::int64_t TomlTable::integer(const std::string& key, std::optional<std::int64_t> fallback,
                                std::int64_t least, std::int64_t most) const {
    const std::string kind = fmt::format("a whole number from {} to {}", least, most);
    const std::int64_t value = read_value(*this, *state_->table, key, fallback, kind);
    if (value < least || value > most) {
        refuse(key, "must be " + kind);
    }
    return value;
}

double TomlTable::number(const std::string& key, std::optional<double> fallback) const {
    const double value = read_value(*this, *state_->table, key, fallback, "a number");
    if (!std::isfinite(value) || value < 0) {
        refuse(key, "must be a number that is not negative");
    }
    return value;
}

double TomlTable::positive(const std::string& key, std::optional<double> fallback) const {
    const double value = number(key, fallback);
    if (value == 0) {
        refuse(key, "must be greater than 0");
    }
    return value;
}

std::string TomlTable::scalar(const std::string& key) const {
    const auto node = (*state_->table)[key];
    if (!node.is_value()) {
        refuse(key, "must be a single value");
    }
    if (node.is_string()) {
        return text(key);
    }
    if (node.is_floating_point()) {
        return fmt::to_string(node.ref<double>());
    }
    return (std::ostringstream() << node).str();
}

std::vector<std::string> TomlTable::texts(const std::string& key) const {
    return read_list<std::string>(*this, *state_->table, key, "texts in quotes");
}

std::vector<std::int64_t> TomlTable::integers(const std::string& key) const {
    return read_list<std::int64_t>(*this, *state_->table, key, "whole numbers");
}

std::optional<std::vector<double>> TomlTable::reals(const std::string& key) const {
    const toml::array* array = state_->table->get_as<toml::array>(key);
    if (array == nullptr || array->is_homogeneous<std::int64_t>()) {
        return std::nullopt;
    }
    std::vector<double> values;
    for (const toml::node& node : *array) {
        values.push_back(node.value_or(0.0));
        if (!node.is_number() || !std::isfinite(values.back())) {
            refuse(key, "must be a list of numbers");
        }
    }
    return values;
}

TomlTable TomlTable::table(const std::string& key) const {
    const toml::table* inner =
        has(key) ? state_->table->get_as<toml::table>(key) : TomlTable().state_->table;
    if (inner == nullptr) {
        refuse(key, fmt::format("must be a table, as in [{}]", key));
    }
    return TomlTable(std::make_shared<State>(State{state_->file, state_->document, inner}));
}

std::vector<TomlTable> TomlTable::tables(const std::string& key) const {
    std::vector<TomlTable> inner;
    if (!has(key)) {
        return inner;
    }
    if (!state_->table->get(key)->is_array_of_tables()) {
        refuse(key, fmt::format("must be a list of tables, as in [[{}]]", key));
    }
    for (const toml::node& node : *state_->table->get_as<toml::array>(key)) {
        inner.push_back(TomlTable(
            std::make_shared<State>(State{state_->file, state_->document, node.as_table()})));
    }
    return inner;
}

void TomlTable::allow_only(const std::vector<std::string>& allowed) const {
    for (const std::string& key : keys()) {
        if (std::ranges::count(allowed, key) == 0) {
            refuse(key, allowed.empty() ? "is not a key here. Remove it"
                                        : fmt::format("is not a key here. Use one of: {}",
                                                      fmt::join(allowed, ", ")));
        }
    }
}

void TomlTable::require_format(int newest) const {
    if (!has("format")) {
        refuse("format", fmt::format("is missing. Make `format = {}` the first line", newest));
    }
    if (integer("format", {}, 1, INT32_MAX) > newest) {
        refuse("format", fmt::format("is newer than this Strand's {}. Update Strand", newest));
    }
}

void TomlTable::refuse(const std::string& key, const std::string& complaint) const {
    const toml::node* node = has(key) ? state_->table->get(key) : state_->table;
    throw InputError(fmt::format("{}:{}: `{}` {}.", state_->file.string(),
                                 std::max(1U, node->source().begin.line), printable(key),
                                 complaint));
}

}  // namespace strand
