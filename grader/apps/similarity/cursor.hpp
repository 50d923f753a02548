/// \file
/// A position among tokens, for a parser that must get through any text.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "grader/apps/similarity/tokens.hpp"

namespace strand::similarity {

/// Sees no further than the bracket that it is in, so a misreading ends with that bracket. It never
/// sees qualifiers or attributes: adding `const` hides nothing.
class Cursor {
public:
    explicit Cursor(const std::vector<Token>& tokens);

    [[nodiscard]] bool is_done() const { return at_ >= end_; }
    [[nodiscard]] std::size_t position() const { return at_; }
    void move_to(std::size_t position) { at_ = position; }

    /// Empty beyond the end.
    [[nodiscard]] std::string_view text_at(std::size_t position) const {
        return position < end_ ? tokens_[position].text : "";
    }
    [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const {
        return text_at(at_ + ahead);
    }
    [[nodiscard]] bool sees(std::string_view list) const { return is_among(peek(), list); }
    [[nodiscard]] Place place() const;

    /// Steps over a token, or over a whole bracket.
    std::string_view take() { return text_at(std::exchange(at_, after(at_))); }
    /// Steps over the next token if it is in `list`.
    bool accept(std::string_view list);
    /// Steps on until it sees a token of `list`.
    void seek(std::string_view list);

    /// Where take() would go from `position`.
    [[nodiscard]] std::size_t after(std::size_t position) const;
    /// The end of the template arguments that start at `position`; or that, if none can.
    [[nodiscard]] std::size_t after_angles(std::size_t position) const;
    /// The end of the type that starts at `position`; or that, if none can.
    [[nodiscard]] std::size_t after_type(std::size_t position) const;

    /// Calls `read` within the next bracket until that is used up, and steps out of it.
    template <class Read>
    void within(const Read& read) {
        const std::size_t next = after(at_);
        const std::size_t outer_end = std::exchange(end_, is_done() ? end_ : partners_[at_]);
        ++at_;
        repeat(read);
        end_ = outer_end;
        at_ = next;
    }

    /// Calls `read` until all is used up. What it will not take is skipped.
    template <class Read>
    void repeat(const Read& read) {
        while (!is_done()) {
            const std::size_t start = at_;
            read();
            if (at_ == start) {
                take();
            }
        }
    }

private:
    std::vector<Token> tokens_;
    std::vector<std::size_t> partners_;  ///< Where each bracket closes; for other tokens, itself.
    std::size_t at_ = 0;
    std::size_t end_ = 0;
};

/// Whether a word is one of those that the built-in types are spelled with.
bool is_built_in(std::string_view word);

/// Whether a token can name a variable, a function or a type.
bool is_name(std::string_view token);

}  // namespace strand::similarity
