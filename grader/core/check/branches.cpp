#include "grader/core/check/branches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <vector>

#include "grader/support/text.hpp"

namespace strand {
namespace {

/// The preprocessor passes this name and its number on wherever it keeps the line that follows.
constexpr std::string_view line_tag = "strand_line_";

struct Tagged {
    Submission submission;
    std::vector<std::string> places;  ///< By the tag's number.
};

/// Compilers also end a line at a carriage return that stands alone.
std::string with_newlines(std::string text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\r' && text[at + 1] != '\n') {
            text[at] = '\n';
        }
    }
    return text;
}

Tagged with_tags(const Submission& submission) {
    Tagged tagged = {submission, {}};
    for (const auto& [path, text] : submission.files) {
        std::string& copy = tagged.submission.files[path] = "";
        int next_line = 1;
        const std::string lines = with_newlines(text);
        for (const std::string_view line : split(lines, '\n')) {
            ++next_line;
            copy += fmt::format("{}\n", line);
            if (!trim(line).ends_with('\\')) {
                copy += fmt::format("{}{}\n", line_tag, tagged.places.size());
                tagged.places.push_back(fmt::format("{}:{}", path.string(), next_line));
            }
        }
    }
    return tagged;
}

/// The tags that any pass of the compiler keeps, or nothing if it refuses the text.
std::optional<std::set<std::size_t>> tags_kept(const Builder& builder, const Tagged& tagged,
                                               const Build& build) {
    std::set<std::size_t> kept;
    for (const Arguments& pass :
         build.passes.empty() ? std::vector(1, build.compiler) : build.passes) {
        const std::optional<std::string> text = builder.preprocess(tagged.submission, build, pass);
        if (!text) {
            return std::nullopt;
        }
        for (auto at = text->find(line_tag); at != std::string::npos;
             at = text->find(line_tag, at)) {
            at += line_tag.size();
            const std::size_t digits = text->find_first_not_of("0123456789", at) - at;
            if (const auto tag = parse_number<std::size_t>(text->substr(at, digits));
                tag && *tag < tagged.places.size()) {
                kept.insert(*tag);
            }
        }
    }
    return kept;
}

}  // namespace

std::optional<std::string> find_unchecked_branch(const Builder& builder,
                                                 const Submission& submission) {
    const std::vector<const Build*> looks = builder.plan().with_role(Role::closer_look);
    if (looks.empty()) {
        return std::nullopt;
    }
    const Tagged tagged = with_tags(submission);
    const auto marked = tags_kept(builder, tagged, builder.plan().main());
    if (!marked) {
        return "The solution's `#if` branches could not be compared between the build that is "
               "marked and those that check it.";
    }
    for (const Build* look : looks) {
        std::vector<std::size_t> differing;
        // A build that refuses the text says so itself, when it compiles.
        std::ranges::set_symmetric_difference(*marked,
                                              tags_kept(builder, tagged, *look).value_or(*marked),
                                              std::back_inserter(differing));
        if (!differing.empty()) {
            return printable(fmt::format(
                "The `#if` above {} gives the {} build other code than the one that is marked, "
                "which can hide {}.",
                tagged.places[differing.front()], look->name, look->purpose));
        }
    }
    return std::nullopt;
}

}  // namespace strand
