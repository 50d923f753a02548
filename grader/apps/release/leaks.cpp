#include "grader/apps/release/leaks.hpp"

#include <algorithm>
#include <map>

#include "grader/apps/release/allowlist.hpp"
#include "grader/apps/release/passages.hpp"
#include "grader/core/course/skeleton.hpp"
#include "grader/support/files.hpp"

namespace strand {
namespace {

/// About three lines of an answer, and about eight of a rung, which also repeats what is given.
constexpr std::size_t telling_in_region = 40;
constexpr std::size_t telling_in_rung = 100;
/// A shorter seed would turn up by chance.
constexpr std::size_t shortest_searched_seed = 12;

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

    [[nodiscard]] std::map<int, std::string> quoted_in(const fs::path& file,
                                                       std::string_view text) const {
        const bool may_share = programs_.contains(file) ||
                               !(is_within(file, "assignments") || file.extension() == ".md");
        std::map<int, std::string> origins;
        for (const Comments comments : {Comments::skip, Comments::read}) {
            const std::vector<Token> tokens = tokenize(text, comments);
            for (const PassageIndex* index : {&regions_, &rungs_}) {
                if (index == &rungs_ && may_share) {
                    continue;
                }
                for (const Quotation& quotation : index->quotations_in(tokens)) {
                    origins.emplace(quotation.line, quotation.origin);
                }
            }
        }
        return origins;
    }

private:
    void add_rung(const Assignment& assignment, const std::string& name) {
        const Submission rung = load_rung(assignment, name);
        for (const auto& [path, contents] : rung.files) {
            const auto [kept, is_new] = texts_.emplace("reference" / path, contents);
            const std::vector<Token> tokens = tokenize(kept->second);
            const auto first_after = [&](int line) {
                return std::ranges::upper_bound(tokens, line, {}, &Token::line);
            };
            if (name == "baseline" && path == rung.main) {
                for (const Region& region : hidden_regions(assignment)) {
                    regions_.add(kept->first,
                                 {first_after(region.first_line), first_after(region.last_line)},
                                 telling_in_region);
                }
            } else if (name != "baseline" && is_new && tokens.size() >= telling_in_region) {
                rungs_.add(kept->first, tokens, telling_in_rung);
            }
        }
    }

    FileSet texts_;  ///< What the indexes' tokens point into.
    FileSet programs_;
    PassageIndex regions_;
    PassageIndex rungs_;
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
            for (const auto& [line, origin] : answers.quoted_in(file, text)) {
                leaks.push_back({file, line, "repeats " + origin});
            }
        }
    }
    return leaks;
}

}  // namespace strand
