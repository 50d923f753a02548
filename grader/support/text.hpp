/// \file
/// Small helpers for the text of messages.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace strand {

/// `text` without white space at either end.
std::string_view trim(std::string_view text);

inline bool mentions(std::string_view text, std::string_view words) {
    return text.find(words) != std::string_view::npos;
}

/// The pieces between separators. A separator at the very end starts no new piece.
std::vector<std::string_view> split(std::string_view text, char separator);

/// `text` with `prefix` before every line, and a newline after the last.
std::string indent(std::string_view text, std::string_view prefix);

/// Bytes made safe for a terminal or a report. Printable UTF-8, tabs and newlines stay. Control
/// and invisible characters, and bytes that are not UTF-8, are written as `\xNN` or `\uNNNN`.
std::string printable(std::string_view bytes);

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);

/// "1 read", "2,000 reads".
std::string counted(std::uint64_t number, std::string_view noun);

/// A duration in its natural unit: "870 us", "12.3 ms", "4.56 s".
std::string format_seconds(double seconds);

/// The number that all of `text` spells, if it spells one.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) {
        return std::nullopt;
    }
    return value;
}

/// Keeps the start and the end of a stream of any length.
class HeadAndTail {
public:
    explicit HeadAndTail(std::size_t bytes_each) : bytes_each_(bytes_each) {}

    void append(std::string_view bytes);
    /// What was kept, with a line that says how much was left out in between.
    [[nodiscard]] std::string text() const;
    /// How many bytes were appended in all.
    [[nodiscard]] std::size_t total() const { return total_; }

private:
    std::size_t bytes_each_;
    std::size_t total_ = 0;
    std::string head_;
    std::string tail_;
};

/// The head and tail of `bytes`, made printable.
std::string excerpt(std::string_view bytes, std::size_t bytes_each = 1500);

}  // namespace strand
