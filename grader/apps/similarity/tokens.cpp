#include "grader/apps/similarity/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <span>

namespace strand::similarity {
namespace {

/// Some ten times the longest rung.
constexpr std::size_t most_tokens = 100'000;
constexpr std::size_t deepest_macro = 64;

using Tokens = std::vector<Token>;

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

bool is_in_word(char character) {
    const auto byte = static_cast<unsigned char>(character);
    return std::isalnum(byte) != 0 || byte == '_' || byte == '$' || byte >= 0x80;
}

/// Cuts one file into lines of tokens.
class Lexer {
public:
    Lexer(std::string_view text, std::uint32_t file) : rest_(text), place_{file} {
        if (constexpr std::string_view mark = "\xEF\xBB\xBF"; rest_.starts_with(mark)) {
            rest_.remove_prefix(mark.size());
        }
    }

    [[nodiscard]] bool is_done() const { return rest_.empty(); }

    /// A line goes on past a backslash, and through a comment.
    Tokens next_line() {
        Tokens line;
        while (!is_done() && break_at(0) == 0 && line.size() <= most_tokens) {
            if (const std::size_t gap = gap_length(); gap > 0) {
                skip(gap);
            } else {
                line.push_back({rest_.substr(0, token_length()), place_});
                skip(line.back().text.size());
            }
        }
        skip(break_at(0));
        return line;
    }

private:
    [[nodiscard]] char at(std::size_t index) const {
        return index < rest_.size() ? rest_[index] : '\0';
    }

    /// The length of the line break at `index`, or 0.
    [[nodiscard]] std::size_t break_at(std::size_t index) const {
        if (at(index) == '\r') {
            return at(index + 1) == '\n' ? 2 : 1;
        }
        return at(index) == '\n' ? 1 : 0;
    }

    void skip(std::size_t length) {
        length = std::min(length, rest_.size());
        for (std::size_t index = 0; index < length; ++index) {
            place_.line += break_at(index) == 1 ? 1 : 0;
        }
        rest_.remove_prefix(length);
    }

    /// The length up to and with `end`, or of all that is left.
    [[nodiscard]] std::size_t through(std::string_view end, std::size_t from) const {
        return std::min(rest_.find(end, from), rest_.size()) + end.size();
    }

    /// Where the line ends, or a `quote` that no backslash escapes.
    [[nodiscard]] std::size_t line_until(std::optional<char> quote) const {
        std::size_t index = 1;
        while (index < rest_.size() && at(index) != quote && break_at(index) == 0) {
            const std::size_t escaped = std::max<std::size_t>(break_at(index + 1), quote ? 1 : 0);
            index += at(index) == '\\' ? 1 + escaped : 1;
        }
        return index;
    }

    [[nodiscard]] std::size_t gap_length() const {
        if (rest_.starts_with("//")) {
            return line_until(std::nullopt);
        }
        if (rest_.starts_with("/*")) {
            return through("*/", 2);
        }
        if (at(0) == '\\') {
            return 1 + break_at(1);
        }
        return static_cast<unsigned char>(at(0)) <= ' ' ? 1 : 0;
    }

    [[nodiscard]] std::size_t token_length() const {
        if (at(0) == '"' || at(0) == '\'') {
            const std::size_t end = line_until(at(0));
            return end + (at(end) == at(0) ? 1 : 0);
        }
        if (rest_.starts_with("R\"")) {
            const std::size_t open = through("(", 2);
            return through(")" + std::string(rest_.substr(2, open - 3)) + '"', open);
        }
        if (is_in_word(at(0))) {
            std::size_t end = 1;
            while (is_in_word(at(end)) ||
                   (is_digit(at(0)) && (at(end) == '.' || at(end) == '\''))) {
                ++end;
            }
            return end;
        }
        if (is_among(rest_.substr(0, 3), "<<< <<= <=> ...")) {
            return 3;
        }
        const bool is_pair = is_among(
            rest_.substr(0, 2), ":: -> ++ -- << <= >= == != && || += -= *= /= %= &= |= ^= ##");
        return is_pair ? 2 : 1;
    }

    std::string_view rest_;
    Place place_;
};

class Preprocessor {
public:
    void read(std::string_view text, std::uint32_t file) {
        branches_.clear();
        for (Lexer lexer(text, file); !lexer.is_done();) {
            const Tokens line = lexer.next_line();
            spend(line.size());
            if (line.size() >= 2 && line[0].text == "#") {
                flush();
                obey(line[1].text, std::span(line).subspan(2));
            } else if (is_compiled()) {
                pending_.insert(pending_.end(), line.begin(), line.end());
            }
        }
        flush();
    }

    Tokens take() { return std::move(done_); }

private:
    struct Macro {
        std::optional<std::vector<std::string_view>> parameters;
        Tokens body;
    };

    /// Of an `#if` that is still open.
    struct Branch {
        bool is_compiled = true;
        bool is_settled = false;  ///< No later branch can be compiled.
    };

    [[nodiscard]] bool is_compiled() const {
        return branches_.empty() || branches_.back().is_compiled;
    }

    void spend(std::size_t tokens) {
        spent_ += tokens;
        if (spent_ > most_tokens) {
            throw Incomparable("is too long");
        }
    }

    void obey(std::string_view directive, std::span<const Token> rest) {
        if (directive.starts_with("if")) {
            branches_.push_back({.is_settled = !is_compiled()});
        }
        if (branches_.empty() || !is_among(directive, "if ifdef ifndef elif else endif")) {
            if (is_compiled() && !rest.empty()) {
                define(directive, rest);
            }
        } else if (directive == "endif") {
            branches_.pop_back();
        } else {
            Tokens condition;
            if (is_among(directive, "if elif")) {
                expand(rest, condition);
            }
            const std::string_view value = condition.size() == 1 ? condition[0].text : "";
            Branch& branch = branches_.back();
            branch.is_compiled = !branch.is_settled && !is_among(value, "0 false");
            branch.is_settled = branch.is_settled || is_among(value, "1 true");
        }
    }

    void define(std::string_view directive, std::span<const Token> rest) {
        const std::string_view name = rest[0].text;
        if (directive == "undef") {
            macros_.erase(name);
        } else if (directive == "define") {
            Macro macro;
            std::size_t at = 1;
            if (rest.size() > 1 && rest[1].text == "(" && rest[1].text.begin() == name.end()) {
                macro.parameters.emplace();
                for (const std::span<const Token> parameter : arguments(rest, at)) {
                    const std::string_view word = parameter.empty() ? "" : parameter[0].text;
                    macro.parameters->push_back(word == "..." ? "__VA_ARGS__" : word);
                }
                ++at;
            }
            macro.body.assign(rest.begin() + std::min(at, rest.size()), rest.end());
            macros_[name] = std::move(macro);
        }
    }

    /// What stands between the commas of the bracket at `at`, which moves to the bracket's end.
    static std::vector<std::span<const Token>> arguments(std::span<const Token> tokens,
                                                         std::size_t& at) {
        std::vector<std::span<const Token>> found;
        std::size_t start = at + 1;
        for (int depth = 0; at < tokens.size(); ++at) {
            depth += tokens[at].text == "(" ? 1 : tokens[at].text == ")" ? -1 : 0;
            if (depth == 0 || (depth == 1 && tokens[at].text == ",")) {
                found.push_back(tokens.subspan(start, at - start));
                start = at + 1;
            }
            if (depth == 0) {
                break;
            }
        }
        return found;
    }

    void flush() {
        expand(pending_, done_);
        pending_.clear();
    }

    void expand(std::span<const Token> tokens, Tokens& out) {
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const Token& token = tokens[at];
            const auto macro = macros_.find(token.text);
            const bool is_called = at + 1 < tokens.size() && tokens[at + 1].text == "(";
            if (macro == macros_.end() || (macro->second.parameters && !is_called) ||
                std::ranges::count(expanding_, token.text) > 0) {
                out.push_back(token);
                continue;
            }
            if (expanding_.size() == deepest_macro) {
                throw Incomparable("is nested too deeply");
            }
            const Tokens body = substitute(macro->second, tokens, at);
            expanding_.push_back(token.text);
            expand(body, out);
            expanding_.pop_back();
        }
    }

    /// The body for the use of `macro` at `at`, which moves to the use's end.
    Tokens substitute(const Macro& macro, std::span<const Token> tokens, std::size_t& at) {
        const Place place = tokens[at].place;
        const auto names = macro.parameters.value_or(std::vector<std::string_view>());
        std::vector<Tokens> values(names.size());
        if (macro.parameters) {
            const auto given = arguments(tokens, ++at);
            expanding_.emplace_back();  // Arguments may use the same macro, but count as deeper.
            for (std::size_t index = 0; index < given.size() && !values.empty(); ++index) {
                Tokens& value = values[std::min(index, values.size() - 1)];
                if (index >= values.size()) {
                    value.push_back({",", place});
                }
                expand(given[index], value);
            }
            expanding_.pop_back();
        }
        Tokens body;
        for (const Token& token : macro.body) {
            const std::size_t index = std::ranges::find(names, token.text) - names.begin();
            const Tokens plain = {{token.text, place}};
            const Tokens& value = index < names.size() ? values[index] : plain;
            spend(1 + value.size() + names.size() / 8);
            body.insert(body.end(), value.begin(), value.end());
        }
        return body;
    }

    std::map<std::string_view, Macro> macros_;
    std::vector<std::string_view> expanding_;
    std::vector<Branch> branches_;
    Tokens pending_;
    Tokens done_;
    std::size_t spent_ = 0;
};

}  // namespace

bool is_word(std::string_view token) {
    return !token.empty() && is_in_word(token[0]) && !is_digit(token[0]) && token.back() != '"';
}

bool is_number(std::string_view token) {
    return !token.empty() && is_digit(token[0]);
}

bool is_among(std::string_view token, std::string_view list) {
    if (token.empty() || token.find(' ') != std::string_view::npos) {
        return false;
    }
    for (std::size_t at = 0; (at = list.find(token, at)) != std::string_view::npos; ++at) {
        const std::size_t end = at + token.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) {
            return true;
        }
    }
    return false;
}

std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find_first_of("\r\n")));
        text.remove_prefix(lines.back().size());
        text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
    }
    return lines;
}

std::vector<Token> tokenize(const Submission& code) {
    Preprocessor preprocessor;
    for (const bool is_main : {false, true}) {
        std::uint32_t file = 0;
        for (const auto& [path, text] : code.files) {
            if ((path == code.main) == is_main) {
                preprocessor.read(text, file);
            }
            ++file;
        }
    }
    return preprocessor.take();
}

}  // namespace strand::similarity
