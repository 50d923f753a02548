#include "grader/apps/similarity/side_by_side.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "grader/support/text.hpp"

namespace strand::similarity {
namespace {

/// Of one side. A page with megabytes of comments would help nobody.
constexpr std::size_t most_bytes_shown = 300'000;

struct Side {
    const Submission& code;
    Fingerprints fingerprints;
    std::string anchor;

    [[nodiscard]] std::string id_of(Place place) const {
        return fmt::format("{}{}-{}", anchor, place.file, place.line + 1);
    }
};

/// For each line of `mine` that has a shared fingerprint, the line of `theirs` that shares most.
std::map<Place, Place> counterparts(const Fingerprints& mine, const Fingerprints& theirs) {
    constexpr std::size_t most_candidates = 4;
    std::map<Place, std::map<Place, double>> votes;
    for (const Fingerprint& fingerprint : mine) {
        const auto same =
            std::ranges::equal_range(theirs, fingerprint.hash, {}, &Fingerprint::hash);
        for (std::size_t index = 0; index < std::min(same.size(), most_candidates); ++index) {
            votes[fingerprint.place][same[index].place] += 1.0 / same.size();
        }
    }
    std::map<Place, Place> best;
    for (const auto& [place, candidates] : votes) {
        best[place] = std::ranges::max_element(candidates, {}, [](const auto& candidate) {
                          return candidate.second;
                      })->first;
    }
    return best;
}

Markup listing(const Side& mine, const Side& theirs) {
    const std::map<Place, Place> likes = counterparts(mine.fingerprints, theirs.fingerprints);
    std::string main;
    std::string headers;
    Place place;
    for (const auto& [path, text] : mine.code.files) {
        std::string& html = path == mine.code.main ? main : headers;
        html += fmt::format("<b>{}</b>\n", Markup(printable(path.string())).source());
        place.line = 0;
        for (const std::string_view line : lines_of(text)) {
            if (html.size() + line.size() > most_bytes_shown) {
                html += "<b>The rest is too long to show.</b>\n";
                break;
            }
            const Markup code(printable(line));
            html += fmt::format("<i>{:4} </i>", place.line + 1);
            const auto like = likes.find(place);
            html += like == likes.end()
                        ? code.source()
                        : fmt::format(R"(<a id="{}" href="#{}">{}</a>)", mine.id_of(place),
                                      theirs.id_of(like->second), code.source());
            html += '\n';
            ++place.line;
        }
        html += '\n';
        ++place.file;
    }
    return Markup::trusted(fmt::format(R"(<div><h4>{}</h4><pre class="unwrapped">{}{}</pre></div>)",
                                       Markup(mine.code.label).source(), main, headers));
}

}  // namespace

Markup side_by_side(const Submission& left, const Submission& right,
                    const Fingerprinter& fingerprinter, const std::string& anchor) {
    const Side one = {left, fingerprinter(left).fingerprints, anchor + "a"};
    const Side other = {right, fingerprinter(right).fingerprints, anchor + "b"};
    return Markup::trusted(R"(<div class="sides">)") + listing(one, other) + listing(other, one) +
           Markup::trusted("</div>");
}

}  // namespace strand::similarity
