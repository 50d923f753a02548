#include "grader/core/course/skeleton.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>

#include "grader/support/files.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

struct Marker {
    bool begins = false;
    int todo = 0;  ///< 0 for a SOLUTION region.
    std::string_view instruction;
};

bool consume(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

std::optional<Marker> parse_marker(std::string_view line) {
    Marker marker;
    marker.begins = consume(line, "// BEGIN ");
    if (!marker.begins && !consume(line, "// END ")) {
        return std::nullopt;
    }
    if (line == "SOLUTION") {
        return marker;
    }
    if (!consume(line, "TODO ")) {
        return std::nullopt;
    }
    const std::string_view number = line.substr(0, line.find(':'));
    marker.todo = parse_number<int>(number).value_or(0);
    marker.instruction = line.substr(number.size());
    return marker.todo > 0 ? std::optional(marker) : std::nullopt;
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
           line.find("BEGIN TODO") != std::string_view::npos ||
           line.find("END TODO") != std::string_view::npos;
}

class SkeletonWriter {
public:
    SkeletonWriter(std::string file_name, int stages, int solved_stages)
        : file_name_(std::move(file_name)), stages_(stages), solved_stages_(solved_stages) {}

    void add(std::string_view line) {
        ++line_number_;
        const std::string_view content = trim(line);
        const std::string_view margin = line.substr(0, line.find_first_not_of(" \t"));
        in_instruction_ = in_instruction_ && content.starts_with("//   ");
        if (const std::optional<Marker> marker = parse_marker(content)) {
            marker->begins ? begin(*marker, margin) : end(*marker, margin);
        } else if (resembles_marker(content)) {
            refuse(
                "this marker is malformed. Write `// BEGIN TODO 1: ...` or `// END TODO 1`, on a "
                "line of its own");
        } else if (const bool doubles_gap = content.empty() && text_.ends_with("\n\n");
                   (in_instruction_ || !hides()) && !doubles_gap) {
            text_ += fmt::format("{}\n", line);
        }
    }

    std::string finish() {
        if (open_) {
            refuse("the file ends inside a region. Add its END marker");
        }
        for (int stage = 1; stage <= stages_; ++stage) {
            if (!seen_.contains(stage)) {
                refuse(fmt::format("stage {0} has no region. Add `// BEGIN TODO {0}: ...`", stage));
            }
        }
        return text_;
    }

private:
    /// Helpers stay as soon as any stage is solved, since it may need them.
    [[nodiscard]] bool hides() const {
        return open_ && (*open_ == 0 ? solved_stages_ == 0 : *open_ > solved_stages_);
    }

    void begin(const Marker& marker, std::string_view margin) {
        if (open_) {
            refuse("this region begins inside another. End that one first");
        }
        if (marker.todo > stages_) {
            refuse(fmt::format("there are only {} stages. Renumber this TODO", stages_));
        }
        open_ = marker.todo;
        seen_.insert(marker.todo);
        in_instruction_ = marker.todo > 0;
        if (in_instruction_) {
            text_ += fmt::format("{}// TODO {}{}\n", margin, marker.todo, marker.instruction);
        }
    }

    void end(const Marker& marker, std::string_view margin) {
        if (open_ != marker.todo) {
            refuse("this END marker matches no BEGIN. Add one, or remove it");
        }
        if (marker.todo > 0 && hides()) {
            text_ += fmt::format("{}STRAND_TODO({});\n", margin, marker.todo);
        }
        open_.reset();
    }

    [[noreturn]] void refuse(std::string_view complaint) const {
        throw InputError(fmt::format("{}:{}: {}.", file_name_, line_number_, complaint));
    }

    std::string file_name_;
    int stages_;
    int solved_stages_;
    int line_number_ = 0;
    std::optional<int> open_;
    bool in_instruction_ = false;
    std::set<int> seen_;
    std::string text_;
};

}  // namespace

std::string make_skeleton(std::string_view baseline, const std::string& file_name, int stages,
                          int solved_stages) {
    SkeletonWriter writer(file_name, stages, solved_stages);
    for (const std::string_view line : split(baseline, '\n')) {
        writer.add(line);
    }
    return writer.finish();
}

std::string make_skeleton(const Assignment& assignment, int solved_stages) {
    const fs::path baseline = assignment.rung("baseline");
    return make_skeleton(read_file(baseline), baseline, static_cast<int>(assignment.stages.size()),
                         solved_stages);
}

}  // namespace strand
