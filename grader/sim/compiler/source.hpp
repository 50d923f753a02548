/// \file
/// Preprocessed C++ as tokens that can be edited in place, with every line staying where it was.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace strand::sim {

/// The number of a token.
using Position = std::size_t;

/// Position 0 is an empty token, so it can stand for "none" and be looked at safely.
inline constexpr Position nowhere = 0;

enum class TokenKind { word, literal, punctuation, end };

struct Token {
    TokenKind kind = TokenKind::end;
    /// Each `>` is a token of its own, as it may close a template, a launch, or be half a shift.
    std::string_view text;
    std::string_view file;  ///< As in the line marker: escaped, without its quotes.
    int line = 0;
    bool is_system = false;
    Position partner = nowhere;  ///< The other one of a pair of (), [] or {}.
};

/// Whether `name` fits one of `patterns`, which spaces separate. They are the shell's.
bool matches(std::string_view name, std::string_view patterns);

class Source {
public:
    /// `text` is the output of `g++ -E`.
    explicit Source(std::string text);
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;

    /// Past the last token come empty ones.
    const Token& operator[](Position at) const { return tokens_[at < tokens_.size() ? at : 0]; }
    [[nodiscard]] Position end() const { return tokens_.size(); }

    [[nodiscard]] bool is(Position at, std::string_view text) const {
        return (*this)[at].text == text;
    }
    [[nodiscard]] bool is_any(Position at, std::initializer_list<std::string_view> texts) const {
        return std::ranges::find(texts, (*this)[at].text) != texts.end();
    }
    [[nodiscard]] bool is_word(Position at) const { return (*this)[at].kind == TokenKind::word; }
    /// `int`, `unsigned`, `void`, `auto` and the like.
    [[nodiscard]] bool is_type_keyword(Position at) const;
    /// Whether no space is between this token and the next.
    [[nodiscard]] bool touches_next(Position at) const {
        return (*this)[at].text.end() == (*this)[at + 1].text.begin();
    }

    /// The closing bracket if a pair opens here, else `at`.
    [[nodiscard]] Position skip_brackets(Position at) const {
        return std::max(at, (*this)[at].partner);
    }
    /// The `>` that closes the `<` here, or `at` if the statement or brackets end first.
    [[nodiscard]] Position skip_angles(Position at) const;

    /// The tokens from `first` to `last`, both included, on one line.
    [[nodiscard]] std::string spelling(Position first, Position last) const;
    /// The text from the start of `first` to the start of `next`, with its lines and pragmas.
    [[nodiscard]] std::string_view between(Position first, Position next) const;
    /// The whole line of the text that this token is on.
    [[nodiscard]] std::string_view line_around(Position at) const;
    /// A line marker that makes what follows seem to be on the line of this token.
    [[nodiscard]] std::string marker(Position at) const;
    /// "FILE:LINE", as g++ prints it.
    [[nodiscard]] std::string place(Position at) const;
    /// The files that are not system headers.
    [[nodiscard]] const std::vector<std::string>& user_files() const { return user_files_; }

    void insert_before(Position at, std::string_view text) { edit(at).before += text; }
    void insert_after(Position at, std::string_view text) { edit(at).after += text; }
    void replace(Position at, std::string text) { edit(at).text = std::move(text); }
    void erase(Position first, Position last);
    /// Blanks the pragmas before a token that fit `patterns`, for good.
    void erase_pragmas(Position at, std::string_view patterns);
    /// The text with all edits, which are then forgotten.
    [[nodiscard]] std::string take_edited();

private:
    struct Edit {
        std::string before;
        std::string text;
        std::string after;
    };

    Edit& edit(Position at) {
        return edits_.try_emplace(at, Edit{"", std::string(tokens_.at(at).text), ""}).first->second;
    }
    void read_directive(std::string_view directive, Token& state);
    void pair_brackets();

    std::string text_;
    std::vector<Token> tokens_;
    std::vector<std::string> user_files_;
    std::map<Position, Edit> edits_;
};

}  // namespace strand::sim
