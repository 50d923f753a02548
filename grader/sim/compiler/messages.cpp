// g++'s messages about rewritten code, made to fit the code that its author wrote.

#include <fmt/format.h>

#include <map>

#include "grader/sim/compiler/diagnostics.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

constexpr auto not_found = std::string_view::npos;
constexpr std::string_view own_headers = "/include/cuda_sim/";
/// g++ quotes a line as `   12 | code`, and points into it with `      | ^~~~`.
constexpr std::string_view quote_mark = " | ";

/// The user's lines as g++ saw them, by "FILE:LINE".
std::map<std::string, std::string_view> lines_of(const Source& source) {
    std::map<std::string, std::string_view> lines;
    for (Position at = 1; at < source.end(); ++at) {
        if (!source[at].is_system && !lines.contains(source.place(at))) {
            lines[source.place(at)] = source.line_around(at);
        }
    }
    return lines;
}

bool is_same_but_for_a_comment(std::string_view written, std::string_view compiled) {
    if (!written.starts_with(compiled)) {
        return false;
    }
    const std::string_view rest = trim(written.substr(compiled.size()));
    return rest.empty() || rest.starts_with("//");
}

}  // namespace

std::string fit_to_original(std::string_view output, const Source& compiled) {
    auto compiled_lines = lines_of(compiled);
    std::string kept;
    std::string includers;  // They stand before the message that they belong to.
    std::string file;
    bool is_caret_right = false;
    for (const std::string_view line : split(output, '\n')) {
        const std::string whole = std::string(line) + '\n';
        const std::size_t mark = line.find(quote_mark);
        const std::string_view margin = trim(line.substr(0, mark));
        if (line.starts_with("In file included from ") || trim(line).starts_with("from ")) {
            includers += whole;
        } else if (mark != not_found && parse_number<int>(margin)) {
            is_caret_right =
                is_same_but_for_a_comment(line.substr(mark + quote_mark.size()),
                                          compiled_lines[fmt::format("{}:{}", file, margin)]);
            kept += file.find(own_headers) == not_found ? whole : "";
        } else if (trim(line).starts_with('|')) {
            kept += is_caret_right ? whole : "";
        } else if (!line.ends_with(": In lambda function:")) {
            file = line.substr(0, line.find(':'));
            const std::size_t own = file.find(own_headers);
            kept += own == not_found ? includers + whole : whole.substr(own + own_headers.size());
            includers.clear();
        }
    }
    return kept;
}

}  // namespace strand::sim
