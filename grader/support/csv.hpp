/// \file
/// The cells of CSV text. Quoting follows RFC 4180, but space may surround a quoted cell.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace strand::csv {

/// One cell as it is written.
struct Field {
    std::optional<std::string> quoted;  ///< What stands between quotes, if it starts with one.
    std::string_view bare;              ///< What follows them, or else all of it.
    std::size_t size = 0;               ///< In the text, up to the character that ends it.
    bool is_unclosed = false;           ///< The text ended between the quotes.
};

/// The cell that `text` starts with. It ends at the first of `ends` that is outside quotes.
Field first_field(std::string_view text, std::string_view ends);

/// `text` without white space at either end, no-break spaces included.
std::string_view trim_cell(std::string_view text);

/// Whether `text` is one or more digits.
bool is_digits(std::string_view text);

/// `text` with A to Z in lower case.
std::string lower_case(std::string_view text);

inline constexpr std::string_view no_break_space = "\xc2\xa0";

}  // namespace strand::csv
