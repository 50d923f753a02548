#include "grader/sim/compiler/messages.hpp"

#include <algorithm>
#include <utility>

#include "grader/support/text.hpp"

namespace strand::sim {

std::string Message::outermost_place() const {
    const std::size_t end = context.find(":   required from here");
    if (end != std::string::npos) {
        const std::size_t start = context.rfind('\n', end) + 1;
        return context.substr(start, end - start);
    }
    std::string_view outer = place;
    for (const std::string_view line : split(context, '\n')) {
        const bool is_includer =
            line.starts_with("In file included from ") || trim(line).starts_with("from ");
        if (is_includer && mentions(outer, own_headers)) {
            outer = line.substr(line.find("from ") + 5);
            outer.remove_suffix(1);  // A comma or a colon.
        }
    }
    return std::string(outer);
}

std::string_view Message::quoted(std::size_t number) const {
    const auto pieces = split(text, '\'');
    std::string_view name = 2 * number + 1 < pieces.size() ? pieces[2 * number + 1] : "";
    for (const std::string_view word : {"const ", "struct ", "class "}) {
        name.remove_prefix(name.starts_with(word) ? word.size() : 0);
    }
    return name;
}

std::vector<Message> read_messages(std::string_view output) {
    std::vector<Message> messages;
    std::string pending;
    for (const std::string_view line : split(output, '\n')) {
        const std::size_t error = line.find("error: ");
        const std::size_t note = line.find(": note: ");
        const std::size_t at = std::min(error, line.find("warning: "));
        const bool is_indented = line.starts_with(' ');
        if (at < note && !is_indented) {
            // "FILE:LINE: ", or "PROGRAM: ", with perhaps "fatal " after it.
            const std::string_view prefix = line.substr(0, line.rfind(": ", at));
            messages.push_back({at == error ? Message::Severity::error : Message::Severity::warning,
                                std::string(mentions(prefix, ":") ? prefix : ""),
                                std::string(line.substr(line.find(": ", at) + 2)),
                                std::exchange(pending, ""), std::string(line) + '\n'});
        } else if (!messages.empty() &&
                   (is_indented ? pending.empty() : note != std::string_view::npos)) {
            messages.back().lines.append(std::exchange(pending, "")).append(line) += '\n';
        } else {
            pending.append(line) += '\n';
        }
    }
    if (!pending.empty()) {
        messages.emplace_back().lines = pending;
    }
    return messages;
}

}  // namespace strand::sim
