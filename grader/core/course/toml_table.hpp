/// \file
/// Typed reading of TOML files, with errors that name the file and the line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace strand {

/// One table of a TOML file. Every accessor throws InputError for a value of the wrong type, and
/// for an absent one unless it has a fallback. Absent lists and tables are empty.
class TomlTable {
public:
    /// An empty one.
    TomlTable();
    explicit TomlTable(const std::filesystem::path& file);

    [[nodiscard]] bool has(const std::string& key) const;
    [[nodiscard]] bool has_table(const std::string& key) const;
    [[nodiscard]] std::vector<std::string> keys() const;
    /// Those of `keys` that it has, written as TOML.
    [[nodiscard]] std::string part(const std::vector<std::string>& keys) const;

    [[nodiscard]] std::string text(const std::string& key,
                                   const std::optional<std::string>& fallback = {}) const;
    [[nodiscard]] bool flag(const std::string& key, bool fallback = false) const;
    [[nodiscard]] std::int64_t integer(const std::string& key, std::optional<std::int64_t> fallback,
                                       std::int64_t least, std::int64_t most) const;
    /// A finite number that is not negative.
    [[nodiscard]] double number(const std::string& key, std::optional<double> fallback = {}) const;
    /// The same, and not 0 either.
    [[nodiscard]] double positive(const std::string& key,
                                  std::optional<double> fallback = {}) const;
    /// Any single value, as it would be typed on a command line.
    [[nodiscard]] std::string scalar(const std::string& key) const;

    [[nodiscard]] std::vector<std::string> texts(const std::string& key) const;
    [[nodiscard]] std::vector<std::int64_t> integers(const std::string& key) const;
    /// Nothing if all of the list is whole numbers.
    [[nodiscard]] std::optional<std::vector<double>> reals(const std::string& key) const;
    [[nodiscard]] TomlTable table(const std::string& key) const;
    [[nodiscard]] std::vector<TomlTable> tables(const std::string& key) const;

    /// Refuses any other key, so that a misspelt one is not ignored.
    void allow_only(const std::vector<std::string>& allowed) const;
    /// Refuses a file whose `format` is missing or newer than `newest`.
    void require_format(int newest) const;
    /// Throws InputError at the line of `key`, or of this table if it lacks that.
    [[noreturn]] void refuse(const std::string& key, const std::string& complaint) const;

private:
    struct State;
    explicit TomlTable(std::shared_ptr<const State> state);

    std::shared_ptr<const State> state_;
};

}  // namespace strand
