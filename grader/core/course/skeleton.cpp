#include "grader/core/course/skeleton.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "grader/support/files.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

bool consume(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

/// Reads what follows BEGIN or END: `TODO 1: ...`, `SOLUTION`, or `SOLUTION 2 3`.
std::optional<Region> parse_marker(std::string_view words) {
    const bool is_todo = consume(words, "TODO ");
    if (!is_todo && words == "SOLUTION") {
        return Region();
    }
    if (!is_todo && !consume(words, "SOLUTION ")) {
        return std::nullopt;
    }
    Region region;
    for (const std::string_view number : split(words.substr(0, words.find(':')), ' ')) {
        region.stages.insert(parse_number<int>(number).value_or(0));
    }
    if (region.stages.empty() || *region.stages.begin() < 1 ||
        (is_todo && region.stages.size() > 1)) {
        return std::nullopt;
    }
    region.todo = is_todo ? *region.stages.begin() : 0;
    return region;
}

/// A mistyped marker would leave an answer in the skeleton.
bool resembles_marker(std::string_view line) {
    std::string letters;
    for (const unsigned char character : line) {
        if (std::isalpha(character) != 0) {
            letters += static_cast<char>(std::toupper(character));
        }
    }
    return std::ranges::any_of(
               std::initializer_list<std::string_view>{"BEGINTODO", "ENDTODO", "BEGINSOLUTION",
                                                       "ENDSOLUTION"},
               [&](std::string_view words) { return letters.starts_with(words); }) ||
           mentions(line, "BEGIN TODO") || mentions(line, "END TODO");
}

std::vector<Region> find_regions(std::string_view baseline, const std::string& file, int stages) {
    std::vector<Region> regions;
    int number = 0;
    const auto refuse_if = [&](bool is_wrong, std::string_view complaint) {
        if (is_wrong) {
            throw InputError(fmt::format("{}:{}: {}.", file, number, complaint));
        }
    };
    const auto is_open = [&] { return !regions.empty() && regions.back().last_line == 0; };
    for (const std::string_view line : split(baseline, '\n')) {
        ++number;
        std::string_view words = trim(line);
        const bool begins = consume(words, "// BEGIN ");
        const auto marker =
            begins || consume(words, "// END ") ? parse_marker(words) : std::nullopt;
        if (!marker) {
            refuse_if(resembles_marker(line),
                      "this marker is malformed. Write `// BEGIN TODO 1: ...` or `// END TODO 1`, "
                      "on a line of its own");
        } else if (begins) {
            refuse_if(is_open(), "this region begins inside another. End that one first");
            refuse_if(marker->stages.upper_bound(stages) != marker->stages.end(),
                      fmt::format("there are only {} stages. Renumber this marker", stages));
            regions.emplace_back(*marker).first_line = number;
        } else {
            refuse_if(!is_open() || regions.back().todo != marker->todo,
                      "this END marker matches no BEGIN. Add one, or remove it");
            regions.back().last_line = number;
        }
    }
    refuse_if(is_open(), "the file ends inside a region. Add its END marker");
    return regions;
}

bool is_hidden(const Region& region, int solved_stages, const std::set<int>& given) {
    // A helper that names no stage stays as soon as any is solved, since that may need it.
    return region.stages.empty() ? solved_stages == 0
                                 : std::ranges::none_of(region.stages, [&](int stage) {
                                       return stage <= solved_stages || given.contains(stage);
                                   });
}

std::set<int> given_stages(const Assignment& assignment) {
    std::set<int> given;
    for (int stage = 1; stage <= std::ssize(assignment.stages); ++stage) {
        if (assignment.stages[stage - 1].given) {
            given.insert(stage);
        }
    }
    return given;
}

}  // namespace

std::string make_skeleton(std::string_view baseline, const std::string& file_name, int stages,
                          int solved_stages, const std::set<int>& given) {
    const std::vector<Region> regions = find_regions(baseline, file_name, stages);
    for (int stage = 1; stage <= stages; ++stage) {
        if (std::ranges::count(regions, stage, &Region::todo) == 0) {
            throw InputError(fmt::format(
                "{0}: stage {1} has no region. Add `// BEGIN TODO {1}: ...`.", file_name, stage));
        }
    }
    std::string text;
    int number = 0;
    bool in_instruction = false;
    for (const std::string_view line : split(baseline, '\n')) {
        const auto region = std::ranges::lower_bound(regions, ++number, {}, &Region::last_line);
        const bool is_inside = region != regions.end() && region->first_line <= number;
        const bool hides = is_inside && is_hidden(*region, solved_stages, given);
        const std::string_view content = trim(line);
        const std::string_view margin = line.substr(0, line.find_first_not_of(" \t"));
        in_instruction = in_instruction && content.starts_with("//   ");
        if (is_inside && number == region->first_line) {
            in_instruction = region->todo > 0;
            if (in_instruction) {
                text += fmt::format("{}// {} {}{}\n", margin,
                                    given.contains(region->todo) ? "Given for stage" : "TODO",
                                    region->todo,
                                    content.substr(std::min(content.find(':'), content.size())));
            }
        } else if (is_inside && number == region->last_line) {
            if (region->todo > 0 && hides) {
                text += fmt::format("{}STRAND_TODO({});\n", margin, region->todo);
            }
        } else if (const bool doubles_gap = content.empty() && text.ends_with("\n\n");
                   (in_instruction || !hides) && !doubles_gap) {
            text += fmt::format("{}\n", line);
        }
    }
    return text;
}

std::string make_skeleton(const Assignment& assignment, int solved_stages) {
    const fs::path baseline = assignment.rung("baseline");
    return make_skeleton(read_file(baseline), baseline, static_cast<int>(assignment.stages.size()),
                         solved_stages, given_stages(assignment));
}

std::vector<Region> hidden_regions(const Assignment& assignment) {
    const fs::path baseline = assignment.rung("baseline");
    std::vector<Region> regions =
        find_regions(read_file(baseline), baseline, static_cast<int>(assignment.stages.size()));
    std::erase_if(regions, [given = given_stages(assignment)](const Region& region) {
        return !is_hidden(region, 0, given);
    });
    return regions;
}

}  // namespace strand
