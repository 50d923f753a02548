#include "grader/core/report/markup.hpp"

namespace strand {

std::string escape_html(std::string_view text) {
    std::string html;
    for (const char character : text) {
        if (std::string_view("&<>\"'").find(character) != std::string_view::npos) {
            html += "&#" + std::to_string(int{character}) + ";";
        } else if (static_cast<unsigned char>(character) < ' ' && character != '\n' &&
                   character != '\t') {
            html += "\uFFFD";  // XML has no way to write these.
        } else {
            html += character;
        }
    }
    return html;
}

}  // namespace strand
