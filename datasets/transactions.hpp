#pragma once

/// \file
/// Shopping baskets in memory, and the one reader for FIMI text and basket CSV.
///
///     const TransactionFile file = read_transactions(path);
///     for (const std::uint32_t item : file.transactions[0]) {
///         std::cout << file.names[item] << '\n';
///     }
///
/// docs/students/input-files.md defines the formats.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace strand::datasets {

/// Sets of items stored end to end. The items of each are ascending and distinct.
struct Transactions {
    std::vector<std::uint32_t> items;
    std::vector<std::uint64_t> offsets{0};

    std::size_t size() const { return offsets.size() - 1; }

    std::span<const std::uint32_t> operator[](std::size_t index) const {
        return std::span(items).subspan(offsets[index], offsets[index + 1] - offsets[index]);
    }

    /// Appends a set, whose items may come in any order and more than once.
    void push_back(std::span<const std::uint32_t> set);

    bool operator==(const Transactions&) const = default;
};

/// How to read a file. Reading stops with an error as soon as a limit is passed.
struct TransactionOptions {
    /// What stands between items; a space means any white space. Absent: found from the content.
    std::optional<char> separator = {};
    /// How many lines of titles and headers come first. Absent: a header is looked for.
    std::optional<std::uint64_t> skip_lines = {};
    std::uint64_t max_transactions = 50'000'000;
    std::uint64_t max_occurrences = 100'000'000;
    std::uint64_t max_distinct_items = 10'000'000;
};

/// The longest name of an item.
inline constexpr std::size_t max_name_bytes = 1000;

/// What a file holds. A line without items is no transaction.
struct TransactionFile {
    Transactions transactions;
    /// Item i is `names[i]`. They ascend: by value if all are whole numbers, else in byte order.
    std::vector<std::string> names;
    std::vector<std::string> warnings;
};

/// Reads a file or pipe, plain or gzip, telling its format from its content.
/// @throws InputError with the file, the line and the cause.
TransactionFile read_transactions(const std::filesystem::path& path,
                                  const TransactionOptions& options = {});

}  // namespace strand::datasets
