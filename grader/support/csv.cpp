#include "grader/support/csv.hpp"

#include <algorithm>

#include "grader/support/text.hpp"

namespace strand::csv {

Field first_field(std::string_view text, std::string_view ends) {
    const std::string_view bare = text.substr(0, text.find_first_of(ends));
    if (!trim_cell(bare).starts_with('"')) {
        return {std::nullopt, bare, bare.size()};
    }
    std::string quoted;
    for (std::size_t at = bare.find('"') + 1; at < text.size(); quoted += text[at++]) {
        if (text.substr(at).starts_with("\"\"")) {
            ++at;  // Of two quotes, the second is text.
        } else if (text[at] == '"') {
            ++at;
            const std::size_t end = std::min(text.find_first_of(ends, at), text.size());
            return {quoted, text.substr(at, end - at), end};
        }
    }
    return {quoted, "", text.size(), true};
}

std::string_view trim_cell(std::string_view text) {
    for (text = trim(text); text.starts_with(no_break_space);) {
        text = trim(text.substr(no_break_space.size()));
    }
    while (text.ends_with(no_break_space)) {
        text = trim(text.substr(0, text.size() - no_break_space.size()));
    }
    return text;
}

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& byte : lower) {
        if (byte >= 'A' && byte <= 'Z') {
            byte += 'a' - 'A';
        }
    }
    return lower;
}

}  // namespace strand::csv
