/// \file
/// The first step of a comparison: source text without its layout, comments and macros.
#pragma once

#include <compare>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "grader/core/course/sources.hpp"

namespace strand::similarity {

/// Code far beyond any real solution. The message says how, as in "is nested too deeply".
class Incomparable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Place {
    std::uint32_t file = 0;  ///< Counts through a submission's `files`.
    std::uint32_t line = 0;  ///< Counts through lines_of() the file.

    auto operator<=>(const Place&) const = default;
};

struct Token {
    std::string_view text;
    Place place;
};

/// Whether a token is a name or a keyword.
bool is_word(std::string_view token);

bool is_number(std::string_view token);

/// Whether `token` is in a `list` that has a space between each two.
bool is_among(std::string_view token, std::string_view list);

/// The lines of `text`, however they end.
std::vector<std::string_view> lines_of(std::string_view text);

/// The tokens of the headers and then of the main file, which they point into. The solution's own
/// macros are expanded. Of an `#if`, every branch stays that some machine might compile. `>>` is
/// two tokens, since it may close two templates. Throws Incomparable.
std::vector<Token> tokenize(const Submission& code);

}  // namespace strand::similarity
