// Looks through what students are about to get for secrets, and for answers however they are spaced
// and commented.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <map>
#include <span>
#include <unordered_map>

#include "grader/apps/release/release.hpp"
#include "grader/core/course/skeleton.hpp"
#include "grader/support/files.hpp"

namespace strand {
namespace {

/// Less than this is an idiom, and no one's answer.
constexpr std::size_t fewest_tokens = 16;
/// About three lines of an answer, and about eight of a rung, which also repeats what is given.
constexpr std::size_t telling_in_region = 40;
constexpr std::size_t telling_in_rung = 100;
/// A shorter seed would turn up by chance.
constexpr std::size_t shortest_searched_seed = 12;

/// A word, a number or one other character, and the line that it stands on.
struct Token {
    std::string_view text;
    int line = 0;
};

enum class Comments { skip, read };

bool is_in_word(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

/// It knows no literals, since it reads prose too, where an apostrophe opens none. With
/// Comments::read, only the `//` is dropped, so that code in a comment is seen as code.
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

/// For each token, a rolling hash of the `fewest_tokens` that start with it, while there are
/// enough.
std::vector<std::size_t> window_hashes(std::span<const Token> tokens) {
    // After that many steps, a token has been shifted out of the hash.
    constexpr std::size_t shift = 8 * sizeof(std::size_t) / fewest_tokens;
    std::vector<std::size_t> hashes;
    std::size_t hash = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        hash = (hash << shift) + std::hash<std::string_view>()(tokens[i].text);
        if (i + 1 >= fewest_tokens) {
            hashes.push_back(hash);
        }
    }
    return hashes;
}

/// The references of a whole course, ready to be recognised.
class Answers {
public:
    explicit Answers(const Course& course) {
        for (const Assignment& assignment : course.assignments()) {
            programs_.merge(program_sources(assignment));
            for (const std::string& rung : assignment.ladder) {
                if (assignment.has_rung(rung)) {
                    add_rung(assignment, rung);
                }
            }
        }
    }

    /// Adds each line on which `text`, the contents of `file`, starts to repeat an answer.
    void find_in(const fs::path& file, std::string_view text, std::vector<Leak>& leaks) const {
        const bool may_share = programs_.contains(file) ||
                               !(is_within(file, "assignments") || file.extension() == ".md");
        std::map<int, std::string> origins;
        for (const Comments comments : {Comments::skip, Comments::read}) {
            const std::vector<Token> tokens = tokenize(text, comments);
            origins.merge(quotations(regions_, tokens));
            if (!may_share) {
                origins.merge(quotations(rungs_, tokens));
            }
        }
        for (const auto& [line, origin] : origins) {
            leaks.push_back({file, line, "repeats " + origin});
        }
    }

private:
    /// The rest of a passage, from one of its tokens on.
    struct Tail {
        const fs::path& file;
        std::span<const Token> tokens;
        std::size_t telling_length;  ///< So many tokens in a row are a quotation.
    };
    /// By the hash of their first tokens.
    using Tails = std::unordered_multimap<std::size_t, Tail>;

    static void add(const fs::path& file, std::span<const Token> passage,
                    std::size_t telling_length, Tails& tails) {
        const std::vector<std::size_t> hashes = window_hashes(passage);
        for (std::size_t i = 0; i < hashes.size(); ++i) {
            tails.emplace(hashes[i],
                          Tail{file, passage.subspan(i), std::min(telling_length, passage.size())});
        }
    }

    /// The file and line of each passage that `tokens` repeat, by the line on which they do.
    static std::map<int, std::string> quotations(const Tails& tails,
                                                 std::span<const Token> tokens) {
        std::map<int, std::string> found;
        const std::vector<std::size_t> hashes = window_hashes(tokens);
        for (std::size_t i = 0; i < hashes.size(); ++i) {
            for (auto [match, end] = tails.equal_range(hashes[i]); match != end; ++match) {
                const Tail& tail = match->second;
                const std::size_t length = std::ranges::mismatch(tail.tokens, tokens.subspan(i), {},
                                                                 &Token::text, &Token::text)
                                               .in1 -
                                           tail.tokens.begin();
                if (length >= tail.telling_length) {
                    found.emplace(tokens[i].line,
                                  fmt::format("{}:{}", tail.file.string(), tail.tokens[0].line));
                    i += length - 1;
                    break;
                }
            }
        }
        return found;
    }

    void add_rung(const Assignment& assignment, const std::string& name) {
        const Submission rung = load_rung(assignment, name);
        for (const auto& [path, contents] : rung.files) {
            const auto [kept, is_new] = texts_.emplace("reference" / path, contents);
            const std::vector<Token>& tokens =
                tokens_.emplace_back(tokenize(kept->second, Comments::skip));
            const auto first_after = [&](int line) {
                return std::ranges::upper_bound(tokens, line, {}, &Token::line);
            };
            if (name == "baseline" && path == rung.main) {
                for (const Region& region : hidden_regions(assignment)) {
                    add(kept->first,
                        {first_after(region.first_line), first_after(region.last_line)},
                        telling_in_region, regions_);
                }
            } else if (name != "baseline" && is_new && tokens.size() >= telling_in_region) {
                add(kept->first, tokens, telling_in_rung, rungs_);
            }
        }
    }

    FileSet texts_;                          ///< What the tokens point into.
    std::deque<std::vector<Token>> tokens_;  ///< What the tails point into.
    FileSet programs_;
    Tails regions_;
    Tails rungs_;
};

}  // namespace

std::vector<Leak> find_leaks(const Course& course, const FileSet& files) {
    const Answers answers(course);
    const std::string seed = course.secret().value_or("");
    std::vector<Leak> leaks;
    for (const auto& [file, text] : files) {
        if (const std::size_t at = text.find(seed);
            seed.size() >= shortest_searched_seed && at != std::string::npos) {
            const auto line = std::ranges::count(std::string_view(text).substr(0, at), '\n') + 1;
            leaks.push_back({file, static_cast<int>(line), "holds the secret seed"});
        }
        if (const bool is_binary = text.find('\0') != std::string::npos; !is_binary) {
            answers.find_in(file, text, leaks);
        }
    }
    return leaks;
}

}  // namespace strand
