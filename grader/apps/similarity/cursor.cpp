#include "grader/apps/similarity/cursor.hpp"

#include <algorithm>
#include <array>

namespace strand::similarity {
namespace {

/// Looking further for a closing `>` would take quadratic time in a hostile file.
constexpr std::size_t longest_angles = 64;

constexpr std::string_view qualifiers =
    "const constexpr consteval constinit volatile static inline extern mutable register explicit "
    "virtual override final noexcept typename friend thread_local __restrict __restrict__ "
    "__device__ __host__ __global__ __shared__ __constant__ __forceinline__ __noinline__ "
    "STRAND_HOST_DEVICE";
constexpr std::string_view attributes = "__attribute__ __launch_bounds__ __align__ alignas";

std::string_view usual_spelling(std::string_view token) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> spellings = {
        {{"and", "&&"}, {"or", "||"}, {"not", "!"}, {"not_eq", "!="}, {"xor", "^"}, {"->", "."}}};
    for (const auto& [other, usual] : spellings) {
        if (token == other) {
            return usual;
        }
    }
    return token;
}

/// A bracket that is never closed reaches to the end of the one around it.
std::vector<std::size_t> find_partners(const std::vector<Token>& tokens) {
    std::vector<std::size_t> partners(tokens.size());
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        partners[at] = at;
        if (is_among(tokens[at].text, "( [ { <<<")) {
            partners[at] = tokens.size();
            open.push_back(at);
        } else if (!open.empty() && is_among(tokens[at].text, ") ] } >>>")) {
            partners[open.back()] = at;
            open.pop_back();
        }
    }
    return partners;
}

/// Joins the three `>` that end a launch, so that it is a bracket like any other.
std::vector<Token> join_launches(const std::vector<Token>& tokens) {
    std::vector<Token> joined;
    bool is_in_launch = false;
    for (const Token& token : tokens) {
        const std::size_t count = joined.size();
        if (is_in_launch && token.text == "(" && count > 3 &&
            std::all_of(joined.end() - 3, joined.end(),
                        [](const Token& one) { return one.text == ">"; })) {
            joined.resize(count - 2);
            joined.back().text = ">>>";
            is_in_launch = false;
        }
        if (token.text == "<" && count > 0 && joined.back().text == "<<") {
            joined.back().text = "<<<";  // Some editors split it so.
        } else {
            joined.push_back({usual_spelling(token.text), token.place});
        }
        is_in_launch = is_in_launch || joined.back().text == "<<<";
    }
    return joined;
}

}  // namespace

Cursor::Cursor(const std::vector<Token>& tokens)
    : tokens_(join_launches(tokens)), partners_(find_partners(tokens_)), end_(tokens_.size()) {
    std::vector<Token> kept;
    while (!is_done()) {
        if (accept(attributes) || sees(qualifiers) || (peek() == "[" && peek(1) == "[")) {
            take();
        } else {
            kept.push_back(tokens_[at_++]);
        }
    }
    tokens_ = std::move(kept);
    partners_ = find_partners(tokens_);
    at_ = 0;
    end_ = tokens_.size();
}

Place Cursor::place() const {
    return tokens_.empty() ? Place() : tokens_[std::min(at_, tokens_.size() - 1)].place;
}

bool Cursor::accept(std::string_view list) {
    const bool is_there = sees(list);
    at_ += is_there ? 1 : 0;
    return is_there;
}

void Cursor::seek(std::string_view list) {
    while (!is_done() && !sees(list)) {
        take();
    }
}

std::size_t Cursor::after(std::size_t position) const {
    return position < end_ ? std::min(partners_[position] + 1, end_) : end_;
}

std::size_t Cursor::after_angles(std::size_t position) const {
    if (text_at(position) != "<") {
        return position;
    }
    int depth = 0;
    for (std::size_t at = position; at < std::min(end_, position + longest_angles);
         at = after(at)) {
        if (is_among(text_at(at), "; { && || ? = <= >= == !=")) {
            break;
        }
        depth += text_at(at) == "<" ? 1 : text_at(at) == ">" ? -1 : 0;
        if (depth == 0) {
            return at + 1;
        }
    }
    return position;
}

std::size_t Cursor::after_type(std::size_t position) const {
    std::size_t at = position + (is_among(text_at(position), "struct class enum union ::") ? 1 : 0);
    if (is_built_in(text_at(at))) {
        while (is_built_in(text_at(at))) {
            ++at;
        }
    } else if (text_at(at) == "decltype") {
        at = after(at + 1);
    } else if (is_name(text_at(at))) {
        at = after_angles(at + 1);
        while (text_at(at) == "::" && is_name(text_at(at + 1))) {
            at = after_angles(at + 2);
        }
    } else {
        return position;
    }
    while (is_among(text_at(at), "* & && ...")) {
        ++at;
    }
    return at;
}

bool is_built_in(std::string_view word) {
    return is_among(word, "auto bool char double float int long short signed unsigned void");
}

bool is_name(std::string_view token) {
    return is_word(token) && !is_among(token, "delete else goto new operator return sizeof throw");
}

}  // namespace strand::similarity
