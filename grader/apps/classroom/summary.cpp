#include "grader/apps/classroom/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/support/encoding.hpp"
#include "grader/support/text.hpp"

namespace strand::classroom {
namespace {

constexpr std::size_t most_lines = 20;
constexpr std::size_t most_ids = 12;

std::string some_lines(std::string_view title, const std::vector<std::string>& lines,
                       std::size_t most, std::string_view file, std::string_view margin = "") {
    std::string text = lines.empty() ? "" : fmt::format("{}{}:\n", margin, title);
    for (std::size_t i = 0; i < std::min(lines.size(), most); ++i) {
        text += fmt::format("{}  {}\n", margin, one_line(lines[i]));
    }
    if (lines.size() > most) {
        text += fmt::format("{}  and {} more in {}\n", margin, lines.size() - most, file);
    }
    return text;
}

std::string some_ids(const std::vector<const Standing*>& standings) {
    std::vector<std::string> ids;
    for (std::size_t i = 0; i < std::min(standings.size(), most_ids); ++i) {
        ids.push_back(standings[i]->student->id());
    }
    const std::size_t rest = standings.size() - ids.size();
    return fmt::format("{}{}", fmt::join(ids, ", "),
                       rest > 0 ? fmt::format(" and {} more", rest) : "");
}

std::string concerns_as_text(const Overview& overview) {
    constexpr std::size_t most_mild_lines = 3;
    std::string text;
    for (const Concern& concern : overview.concerns()) {
        std::vector<std::string> lines;
        lines.reserve(concern.findings.size());
        for (const auto& [what, who] : concern.findings) {
            lines.push_back(fmt::format("{}: {}", some_ids(who), what));
        }
        if (concern.kind != FlagKind::missing) {
            text +=
                some_lines(concern.heading(), lines,
                           concern.is_grave() ? most_lines : most_mild_lines, "class.html", "  ");
        }
    }
    return text.empty() ? "" : "Worth a look:\n" + text;
}

}  // namespace

std::string summary_of(const ClassList& list, const Overview& overview, std::size_t checked) {
    std::vector<std::string> missing;
    std::size_t open = 0;
    for (const Standing& standing : overview.standings) {
        open += standing.mark.score || overview.rules.practice ? 0 : 1;
        if (!standing.student->handed_in()) {
            missing.push_back(standing.student->id());
        }
    }
    std::string text = list.description.empty() ? "" : one_line(list.description) + "\n";
    text += fmt::format("{}\nChecked now: {}.\n", overview.summary(),
                        counted(checked, "distinct solution"));
    for (const auto& [title, ids] : {std::pair{"Missing", missing}, {"Unknown", list.unknown}}) {
        text +=
            ids.empty() ? "" : one_line(fmt::format("{}: {}", title, fmt::join(ids, ", "))) + "\n";
    }
    text += concerns_as_text(overview) +
            some_lines("Warnings", list.warnings, most_lines, "class.html");
    if (open > 0) {
        text += fmt::format("Open: {}. docs/instructors/grading.md says how to close them.\n",
                            counted(open, "mark"));
    }
    return text;
}

std::string summary_of(const std::vector<Move>& moves, std::string_view title,
                       std::string_view file) {
    std::vector<std::string> lines;
    for (const Move& move : moves) {
        if (move.before) {
            lines.push_back(move.line());
        }
    }
    return some_lines(fmt::format("{} ({})", title, lines.size()), lines, most_lines, file);
}

}  // namespace strand::classroom
