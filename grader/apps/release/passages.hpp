/// \file
/// Finds passages of code again in other text, however they are spaced and commented.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace strand {

/// A word, a number or one other character, and the line that it stands on.
struct Token {
    std::string_view text;
    int line = 0;
};

enum class Comments { skip, read };

/// With Comments::read, only the `//` is dropped, so that code in a comment is seen as code.
std::vector<Token> tokenize(std::string_view text, Comments comments = Comments::skip);

/// Where a text repeats a passage.
struct Quotation {
    int line = 0;
    std::string origin;  ///< File and line.
};

class PassageIndex {
public:
    /// Less than this is an idiom, and no one's answer.
    static constexpr std::size_t fewest_tokens = 16;

    /// Remembers `tokens`, whose text must outlive this. A quotation of them is `telling_length`
    /// tokens in a row, or all if they are fewer.
    void add(const std::string& file, std::vector<Token> tokens, std::size_t telling_length);

    [[nodiscard]] std::vector<Quotation> quotations_in(const std::vector<Token>& tokens) const;

private:
    struct Passage {
        std::string file;
        std::vector<Token> tokens;
        std::size_t telling_length;
    };
    struct Place {
        std::size_t passage;
        std::size_t token;
    };

    std::vector<Passage> passages_;
    std::unordered_multimap<std::size_t, Place> places_;  ///< By the hash of the tokens there.
};

}  // namespace strand
