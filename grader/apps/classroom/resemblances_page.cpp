// The parts of Resemblances that show the matches.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "grader/apps/classroom/overview.hpp"
#include "grader/apps/classroom/resemblances.hpp"
#include "grader/apps/classroom/resemblances_page.html.hpp"
#include "grader/apps/similarity/side_by_side.hpp"
#include "grader/core/report/html.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

using similarity::Match;
using similarity::Matches;

/// The class page stays small. The other groups' code is a click away.
constexpr std::size_t most_groups_with_code = 12;
constexpr std::size_t most_matches_in_a_row = 4;
/// Nobody reads more, and thousands would take minutes and gigabytes.
constexpr std::size_t most_pages = 500;

/// The flagged entries before this one have a page.
std::size_t end_of_pages(const std::vector<Matches>& matches) {
    std::size_t entry = 0;
    for (std::size_t pages = 0; entry < matches.size() && pages < most_pages; ++entry) {
        pages += matches[entry].empty() ? 0 : 1;
    }
    return entry;
}

std::string percent_of(const Match& match) {
    return fmt::format("{} %", static_cast<int>(100 * match.likeness));
}

/// The closest match, and then the closest rung if that is another. A rung wins a tie, since it
/// explains why two classmates are alike.
std::vector<Match> worth_showing(const Matches& matches) {
    std::vector<Match> shown;
    if (!matches.others.empty() &&
        (matches.rungs.empty() || matches.others[0].likeness > matches.rungs[0].likeness)) {
        shown.push_back(matches.others[0]);
    }
    if (!matches.rungs.empty()) {
        shown.push_back(matches.rungs[0]);
    }
    return shown;
}

/// One template serves the class page, which has `groups`, and a student's, which has `pairs`.
Markup render_matches(const std::string& scope, const std::vector<Fields>& groups,
                      const std::vector<Fields>& pairs) {
    return render(embedded::resemblances_page_html,
                  {{"scope", scope},
                   {"has_matches", !groups.empty() || !pairs.empty()},
                   {"groups", groups},
                   {"pairs", pairs}});
}

}  // namespace

Submission Resemblances::labelled(std::size_t entry) const {
    const Source& source = sources_[entry];
    Submission submission = source.load();
    submission.label = source.name.empty() || source.name == source.label
                           ? source.label
                           : fmt::format("{} ({})", source.label, source.name);
    return submission;
}

Fields Resemblances::comparison(std::size_t entry, const Match& match) const {
    return {
        {"about", fmt::format("{} beside {}: {} alike", sources_[entry].label,
                              sources_[match.entry].label, percent_of(match))},
        {"sides", similarity::side_by_side(labelled(entry), labelled(match.entry), fingerprinter_,
                                           fmt::format("m{}-{}", entry, match.entry))}};
}

void Resemblances::write_pages(const fs::path& similarity) const {
    const fs::path folder = similarity / "matches";
    progress("writing the pages of matches");
    fs::create_directories(folder);
    for (std::size_t entry = 0, end = end_of_pages(matches_); entry < end; ++entry) {
        throw_if_interrupted();
        std::vector<Fields> pairs;
        for (const Match& match : worth_showing(matches_[entry])) {
            pairs.push_back(comparison(entry, match));
        }
        if (!pairs.empty()) {
            const std::string& id = sources_[entry].label;
            write_file(folder / (id + ".html"),
                       html_page(fmt::format("{}: {}", assignment_.name, id),
                                 flag_text(matches_[entry]), render_matches("", {}, pairs)));
        }
    }
}

Fields Resemblances::group_fields(const std::vector<std::size_t>& members, bool shows_code) const {
    std::set<std::string_view> rungs;
    std::vector<Fields> rows;
    const std::size_t first_without_page = end_of_pages(matches_);
    for (const std::size_t member : members) {
        const Matches& matches = matches_[member];
        std::vector<std::string> likes;
        for (const Match& match : matches.rungs) {
            rungs.insert(sources_[match.entry].label);
        }
        for (const std::vector<Match>* kind : {&matches.rungs, &matches.others}) {
            for (const Match& match : *kind) {
                likes.push_back(
                    fmt::format("{} ({})", sources_[match.entry].label, percent_of(match)));
            }
        }
        if (const std::size_t all = likes.size() + matches.more_others;
            all > most_matches_in_a_row) {
            likes.resize(most_matches_in_a_row);
            likes.push_back(fmt::format("and {} more", with_commas(all - most_matches_in_a_row)));
        }
        const Source& source = sources_[member];
        rows.push_back(
            {{"address", fmt::format("similarity/matches/{}.html", address_of(source.label))},
             {"has_page", member < first_without_page},
             {"id", source.label},
             {"name", source.name},
             {"likes", fmt::to_string(fmt::join(likes, ", "))}});
    }
    std::vector<Fields> closest;
    if (shows_code) {
        closest.push_back(comparison(members[0], worth_showing(matches_[members[0]])[0]));
    }
    return {{"heading", counted(members.size(), "student") +
                            (rungs.empty() ? "" : fmt::format(", and {}", fmt::join(rungs, ", ")))},
            {"members", rows},
            {"closest", closest}};
}

Markup Resemblances::to_markup() const {
    std::vector<std::size_t> flagged;
    std::map<similarity::Origin, std::size_t> counts;
    for (std::size_t entry = 0; entry < matches_.size(); ++entry) {
        ++counts[entries_[entry].origin];
        if (!matches_[entry].empty()) {
            flagged.push_back(entry);
        }
    }
    // The closest matches come first, among the groups and within each.
    std::ranges::sort(flagged, {}, [&](std::size_t entry) {
        return std::pair(-worth_showing(matches_[entry])[0].likeness, entry);
    });
    std::map<std::size_t, std::vector<std::size_t>> members;
    for (const std::size_t entry : flagged) {
        members[matches_[entry].group].push_back(entry);
    }
    std::vector<Fields> groups;
    for (const std::size_t entry : flagged) {
        if (const auto& group = members[matches_[entry].group]; group[0] == entry) {
            groups.push_back(group_fields(group, groups.size() < most_groups_with_code));
        }
    }
    const std::string scope =
        fmt::format("Compared: {} of this class, {} and {} of earlier terms. Flagged: {}.",
                    counted(counts[similarity::Origin::classmate], "solution"),
                    counted(counts[similarity::Origin::rung], "rung"),
                    counted(counts[similarity::Origin::earlier], "solution"),
                    counted(flagged.size(), "student"));
    return render_matches(flagged.size() > most_pages
                              ? fmt::format("{} The first {} have a page each.", scope, most_pages)
                              : scope,
                          groups, {});
}

}  // namespace strand::classroom
