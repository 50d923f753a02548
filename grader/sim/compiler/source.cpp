#include "grader/sim/compiler/source.hpp"

#include <fnmatch.h>

#include <array>
#include <cctype>
#include <utility>

#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_word_character(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isalnum(byte) != 0 || c == '_' || c == '$' || c == '\\' || byte >= 0x80;
}

std::size_t word_length(std::string_view text) {
    return std::ranges::find_if_not(text, is_word_character) - text.begin();
}

std::size_t number_length(std::string_view text) {
    std::size_t length = 1;
    for (; length < text.size(); ++length) {
        const char c = text[length];
        const bool is_exponent_sign =
            (c == '+' || c == '-') && std::string_view("eEpP").find(text[length - 1]) != npos;
        if (!is_word_character(c) && c != '.' && c != '\'' && !is_exponent_sign) {
            break;
        }
    }
    return length;
}

/// `text` starts at the opening quote. One that is not closed ends with its line.
std::size_t quoted_length(std::string_view text) {
    std::size_t at = 1;
    while (at < text.size() && text[at] != text[0] && text[at] != '\n') {
        at += text[at] == '\\' ? 2 : 1;
    }
    return std::min(at + 1, text.size());
}

std::size_t raw_string_length(std::string_view text) {
    const std::string closer = ')' + std::string(text.substr(1, text.find('(') - 1)) + '"';
    const std::size_t at = text.find(closer);
    return at == npos ? text.size() : at + closer.size();
}

std::size_t punctuation_length(std::string_view text) {
    static constexpr std::array<std::string_view, 26> long_ones = {
        "<<=", ">>=", "<=>", "->*", "...", "::", "->", "<<", "<=", ">=", "==", "!=", "&&",
        "||",  "++",  "--",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", ".*", "##"};
    const auto* found =
        std::ranges::find_if(long_ones, [&](auto spelling) { return text.starts_with(spelling); });
    return found == long_ones.end() ? 1 : found->size();
}

std::pair<TokenKind, std::size_t> next_token(std::string_view text) {
    const unsigned char first = text[text[0] == '.' && text.size() > 1 ? 1 : 0];
    if (std::isdigit(first) != 0) {
        return {TokenKind::literal, number_length(text)};
    }
    const std::size_t word = word_length(text);
    const std::string_view prefix = text.substr(0, word);
    const std::string_view rest = text.substr(word);
    if (rest.starts_with('"') &&
        (prefix == "R" || prefix == "LR" || prefix == "uR" || prefix == "UR" || prefix == "u8R")) {
        return {TokenKind::literal, word + raw_string_length(rest)};
    }
    if (word > 0) {
        return {TokenKind::word, word};
    }
    if (text[0] == '"' || text[0] == '\'') {
        return {TokenKind::literal, quoted_length(text)};
    }
    return {TokenKind::punctuation, punctuation_length(text)};
}

}  // namespace

bool matches(std::string_view name, std::string_view patterns) {
    const std::string whole(name);
    return std::ranges::any_of(split(patterns, ' '), [&](std::string_view pattern) {
        return ::fnmatch(std::string(pattern).c_str(), whole.c_str(), 0) == 0;
    });
}

Source::Source(std::string text) : text_(std::move(text)), tokens_(1) {
    Token state;
    bool starts_line = true;
    for (std::string_view rest = text_; !rest.empty();) {
        std::size_t length = 1;
        if (rest[0] == '\n') {
            ++state.line;
            starts_line = true;
        } else if (rest[0] == '#' && starts_line) {
            length = std::min(rest.find('\n'), rest.size());
            read_directive(rest.substr(0, length), state);
        } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
            std::tie(state.kind, length) = next_token(rest);
            state.text = rest.substr(0, length);
            tokens_.push_back(state);
            state.line += static_cast<int>(std::ranges::count(state.text, '\n'));
            starts_line = false;
        }
        rest.remove_prefix(length);
    }
    pair_brackets();
}

/// A line marker is `# LINE "FILE" FLAGS`, where flag 3 stands for a system header.
void Source::read_directive(std::string_view directive, Token& state) {
    const std::size_t open = directive.find(" \"");
    const std::size_t close = directive.rfind('"');
    const auto line =
        open == npos ? std::nullopt : parse_number<int>(trim(directive.substr(1, open)));
    if (!line) {
        return;
    }
    state.line = *line - 1;
    state.file = directive.substr(open + 2, close - open - 2);
    state.is_system = directive.find('3', close) != npos;
    if (!state.is_system && std::ranges::find(user_files_, state.file) == user_files_.end()) {
        user_files_.emplace_back(state.file);
    }
}

void Source::pair_brackets() {
    std::vector<Position> open;
    for (Position at = 1; at < end(); ++at) {
        if (tokens_[at].kind != TokenKind::punctuation) {
            continue;
        }
        const char c = tokens_[at].text[0];
        if (c == '(' || c == '[' || c == '{') {
            open.push_back(at);
        } else if (const auto kind = std::string_view(")]}").find(c);
                   kind != npos && !open.empty() && tokens_[open.back()].text[0] == "([{"[kind]) {
            tokens_[at].partner = open.back();
            tokens_[open.back()].partner = at;
            open.pop_back();
        }
    }
}

bool Source::is_type_keyword(Position at) const {
    return is_any(at,
                  {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float",
                   "double", "auto", "wchar_t", "char8_t", "char16_t", "char32_t", "__int128"});
}

Position Source::skip_angles(Position at) const {
    int depth = 0;
    for (Position i = at; i < end() && !is_any(i, {";", ")", "]", "}"}); i = skip_brackets(i) + 1) {
        depth += is(i, "<") ? 1 : 0;
        if (is(i, ">") && --depth == 0) {
            return i;
        }
    }
    return at;
}

std::string Source::spelling(Position first, Position last) const {
    std::string words;
    for (Position at = first; at <= last && at < end(); ++at) {
        words.append(at == first || touches_next(at - 1) ? "" : " ").append(tokens_[at].text);
    }
    return words;
}

std::string_view Source::between(Position first, Position next) const {
    const char* begin = first == nowhere ? text_.data() : tokens_[first].text.data();
    return {begin, next < end() ? tokens_[next].text.data() : text_.data() + text_.size()};
}

std::string_view Source::line_around(Position at) const {
    const std::size_t offset = tokens_.at(at).text.data() - text_.data();
    const std::size_t start = text_.rfind('\n', offset) + 1;
    return std::string_view(text_).substr(start, text_.find('\n', offset) - start);
}

std::string Source::marker(Position at) const {
    const Token& token = (*this)[at];
    return "\n# " + std::to_string(token.line) + " \"" + std::string(token.file) +
           (token.is_system ? "\" 3\n" : "\"\n");
}

std::string Source::place(Position at) const {
    const std::string_view file = (*this)[at].file;
    std::string name;
    for (std::size_t i = 0; i < file.size(); ++i) {
        name += file[i] == '\\' && i + 1 < file.size() ? file[++i] : file[i];
    }
    return name + ':' + std::to_string((*this)[at].line);
}

void Source::erase_pragmas(Position at, std::string_view patterns) {
    for (const std::string_view line : split(between(at - 1, at), '\n')) {
        if (line.starts_with("#pragma") && matches(line, patterns)) {
            std::fill_n(text_.begin() + (line.data() - text_.data()), line.size(), ' ');
        }
    }
}

void Source::erase(Position first, Position last) {
    // Blanks keep the columns of error messages right.
    for (Position at = first; at <= last && at < end(); ++at) {
        replace(at, std::string(tokens_[at].text.size(), ' '));
    }
}

std::string Source::take_edited() {
    std::string result;
    std::size_t copied = 0;
    for (const auto& [at, change] : edits_) {
        const std::string_view old = tokens_[at].text;
        const std::size_t offset = old.data() - text_.data();
        result.append(text_, copied, offset - copied)
            .append(change.before)
            .append(change.text)
            .append(change.after);
        copied = offset + old.size();
    }
    edits_.clear();
    return result.append(text_, copied);
}

}  // namespace strand::sim
