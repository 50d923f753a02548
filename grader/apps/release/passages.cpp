#include "grader/apps/release/passages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace strand {
namespace {

bool is_in_word(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

/// For each token, a rolling hash of the `fewest_tokens` that start with it, while there are
/// enough.
std::vector<std::size_t> window_hashes(const std::vector<Token>& tokens) {
    constexpr std::size_t width = PassageIndex::fewest_tokens;
    // After `width` steps, a token has been shifted out of the hash.
    constexpr std::size_t shift = 8 * sizeof(std::size_t) / width;
    std::vector<std::size_t> hashes;
    std::size_t hash = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        hash = (hash << shift) + std::hash<std::string_view>()(tokens[i].text);
        if (i + 1 >= width) {
            hashes.push_back(hash);
        }
    }
    return hashes;
}

}  // namespace

std::vector<Token> tokenize(std::string_view text, Comments comments) {
    std::vector<Token> tokens;
    int line = 1;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
        const char first = text[start];
        end = start + 1;
        if (first == '/' && text.substr(start, 2) == "//") {
            end = comments == Comments::skip ? text.find('\n', start)
                                             : text.find_first_not_of('/', start);
        } else if (std::isspace(static_cast<unsigned char>(first)) != 0) {
            line += first == '\n' ? 1 : 0;
        } else {
            while (is_in_word(first) && end < text.size() && is_in_word(text[end])) {
                ++end;
            }
            tokens.push_back({text.substr(start, end - start), line});
        }
    }
    return tokens;
}

void PassageIndex::add(const std::string& file, std::vector<Token> tokens,
                       std::size_t telling_length) {
    const std::vector<std::size_t> hashes = window_hashes(tokens);
    for (std::size_t i = 0; i < hashes.size(); ++i) {
        places_.emplace(hashes[i], Place{passages_.size(), i});
    }
    telling_length = std::min(telling_length, tokens.size());
    passages_.push_back({file, std::move(tokens), telling_length});
}

std::vector<Quotation> PassageIndex::quotations_in(const std::vector<Token>& tokens) const {
    std::vector<Quotation> found;
    const std::vector<std::size_t> hashes = window_hashes(tokens);
    for (std::size_t i = 0; i < hashes.size(); ++i) {
        for (auto [match, end] = places_.equal_range(hashes[i]); match != end; ++match) {
            const Passage& passage = passages_[match->second.passage];
            const std::size_t from = match->second.token;
            std::size_t length = 0;
            while (i + length < tokens.size() && from + length < passage.tokens.size() &&
                   tokens[i + length].text == passage.tokens[from + length].text) {
                ++length;
            }
            if (length >= passage.telling_length) {
                found.push_back({tokens[i].line,
                                 fmt::format("{}:{}", passage.file, passage.tokens[from].line)});
                i += length - 1;
                break;
            }
        }
    }
    return found;
}

}  // namespace strand
