#include "grader/core/report/terminal.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "grader/support/descriptor.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

/// How many columns `text` takes, which fmt works out in order to pad it.
std::size_t width_of(const std::string& text) {
    const std::size_t padding = fmt::formatted_size("{:<{}}", text, text.size()) - text.size();
    return text.size() - padding;
}

/// A mistake is to be mended before the counts matter, but they may explain a broken rule.
bool outweighs_counts(Verdict verdict) {
    return is_fault(verdict) && verdict != Verdict::rule_broken;
}

/// The "FILE:LINE" that a message starts with; empty if it has none.
std::string_view place_in(std::string_view message) {
    const std::string_view place = message.substr(0, message.find(": "));
    const std::size_t colon = place.rfind(':');
    return colon != std::string_view::npos && parse_number<int>(place.substr(colon + 1)) ? place
                                                                                         : "";
}

}  // namespace

std::string failure_text(const CaseResult& result) {
    std::string text = indent(result.message, "  ");
    if (!result.printed.empty()) {
        text += "  The solution printed:\n" + indent(result.printed, "  | ");
    }
    if (result.example) {
        text += "  The smallest input found that fails in this way:\n" +
                indent(result.example->input, "    ");
    }
    if (const std::string news = result.news_of_example(); !news.empty()) {
        text += "  On that input:\n" + indent(news, "    ");
    }
    return text;
}

std::string wrapped(std::string_view text, std::string_view prefix) {
    constexpr std::size_t width = 96;
    std::string lines;
    for (std::size_t end = 0;
         text.size() > width && (end = text.rfind(' ', width)) != std::string_view::npos;
         text.remove_prefix(end + 1)) {
        lines.append(text.substr(0, end)).push_back('\n');
    }
    return indent(lines.append(text), prefix);
}

Terminal::Terminal(int descriptor)
    : descriptor_(descriptor),
      colour_(::isatty(descriptor) == 1 && !environment_variable("NO_COLOR")) {}

void Terminal::print(std::string_view text) const {
    progress("");
    write_all(descriptor_, text.data(), text.size());
}

std::string Terminal::paint(std::string_view text, Verdict verdict) const {
    constexpr int red = 31;
    constexpr int green = 32;
    constexpr int yellow = 33;
    const int colour = verdict == Verdict::pass ? green : is_fault(verdict) ? red : yellow;
    return colour_ ? fmt::format("\x1b[1;{}m{}\x1b[0m", colour, text) : std::string(text);
}

std::string Terminal::text_of(const Table& table) const {
    if (table.size() < 2) {
        return "";
    }
    std::vector<std::size_t> widths(table[0].size());
    for (const auto& row : table) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], width_of(row[column]));
        }
    }
    std::string text = "\n";
    for (const auto& row : table) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string& cell = row[column];
            const std::optional<Verdict> verdict = verdict_named(cell);
            line += "  " + (verdict ? paint(cell, *verdict) : cell);
            line.append(widths[column] - width_of(cell), ' ');
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

void Terminal::print_failure(const CaseResult& result) const {
    const bool is_about_input = !result.about.empty() && result.verdict != Verdict::not_implemented;
    print("\n{}{}{}\n{}", paint(name_of(result.verdict), result.verdict),
          result.name == "compile" ? "" : " in " + result.name,
          is_about_input ? " (" + result.about + ")" : "", failure_text(result));
    if (const auto& example = result.example) {
        print("  To run it again (add --gdb for the debugger):\n" +
              indent(example->replay, "    "));
    }
}

void Terminal::print_correctness(const Report& report) const {
    const Provenance& from = report.provenance;
    print(from.solution.empty()
              ? report.assignment + "\n"
              : fmt::format("{}: {} (backend {}, isolation {}{})\n", report.assignment,
                            from.solution, report.backend, from.isolation,
                            from.version.empty() ? "" : ", version " + from.version));
    if (!report.warnings.empty()) {
        print("\n" + indent(report.warnings, ""));
    }
    print(stage_table(report));

    for (const CaseResult& result : report.cases) {
        const bool is_in_no_table = report.stages.empty() || result.stage == input_stage;
        if (!is_failure(result.verdict) && is_in_no_table && report.benchmarks.empty()) {
            const bool says_why = result.verdict == Verdict::skipped && !result.message.empty();
            print("  {}  {}{}\n{}", paint(name_of(result.verdict), result.verdict), result.name,
                  says_why ? ": " + result.message : "", indent(result.printed, "  | "));
        }
    }

    // One failure a stage, and one a line, is enough to act on. Of the TODOs only the first
    // matters.
    std::set<std::string> explained_stages;
    std::set<std::string_view> explained_places;
    bool named_a_todo = false;
    Table others = {{"also failed", ""}};
    for (const CaseResult& result : report.cases) {
        const bool is_todo = result.verdict == Verdict::not_implemented;
        // print_conclusion() explains what failed while it was timed.
        if (!is_failure(result.verdict) || result.stage == speed_stage ||
            (is_todo && std::exchange(named_a_todo, true))) {
            continue;
        }
        const std::string_view place = place_in(result.message);
        if (explained_stages.insert(result.stage).second &&
            (place.empty() || explained_places.insert(place).second)) {
            print_failure(result);
        } else {
            others.push_back({result.name, std::string(name_of(result.verdict))});
        }
    }
    print(others);
    if (!report.counts.empty() &&
        std::ranges::none_of(report.cases, outweighs_counts, &CaseResult::verdict)) {
        print("\n" + indent(report.counts, ""));
    }
}

void Terminal::print_outlook(const Report& report) const {
    if (!report.outlook || report.estimates.empty()) {
        return;
    }
    print("\nSpeed, estimated for {}. Nothing was timed, and none of this is marked.\n",
          report.outlook->device);
    print(estimate_table(report));
    print(share_table(report));
    if (!report.outlook->advice.empty()) {
        print("\nThe one change most worth making (`make hint` has more):\n" +
              wrapped(report.outlook->advice, "  "));
    } else {
        print("\nThe model finds no one change that would gain many marks.\n");
    }
}

void Terminal::print_conclusion(const Report& report) const {
    print_outlook(report);
    print(timing_table(report));
    print(benchmark_table(report.benchmarks));
    print(transfer_table(report, report.benchmarks));
    print(limit_table(report));
    for (const CaseResult& result : report.cases) {
        if (result.stage == speed_stage && is_failure(result.verdict)) {
            print_failure(result);
        }
    }
    print(report.notes.empty() && report.flags.empty() ? "" : "\n");
    for (const std::string& note : report.notes) {
        print("note: " + note + "\n");
    }
    for (const Flag& flag : report.flags) {
        print("flagged: " + flag.text + "\n");
    }
    print("\n" + paint(summary_line(report), report.verdict) + "\n");
}

}  // namespace strand
