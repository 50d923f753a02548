#include "grader/apps/site/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "grader/support/text.hpp"

namespace strand::site {
namespace {

bool is_alphanumeric(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0;
}

/// How often the first character of `text` stands at its start.
std::size_t run_length(std::string_view text) {
    return text.empty() ? 0 : std::min(text.size(), text.find_first_not_of(text[0]));
}

/// The anchor that code hosts make of a heading.
std::string anchor_of(std::string title) {
    std::erase_if(title, [](char one) {
        return !is_alphanumeric(one) && std::string_view(" -_").find(one) == std::string::npos;
    });
    return as_label(title);
}

class Translation {
public:
    Translation(const std::string& label, const Relink& relink) : label_(label), relink_(relink) {}

    std::string next(std::string_view line) {
        ++number_;
        const std::string_view text = trim(line);
        const std::string_view run = text.substr(0, run_length(text));
        const bool is_fence = run.starts_with("```") || run.starts_with("~~~");
        const std::string_view margin = line.substr(0, line.find_first_not_of(' '));
        if (!fence_.empty()) {
            if (text == run && run.starts_with(fence_)) {
                fence_.clear();
                return fmt::format("{}{}", margin, own_fence);
            }
            return std::string(line);
        }
        const bool number_is_prose = starts_with_prose_number(margin.size(), text);
        if (is_indented_code(margin.size(), text)) {
            return std::string(line);
        }
        if (is_fence) {
            fence_ = run;
            const std::string_view language = trim(text.substr(run.size()));
            return fmt::format("{}{}{{.{}}}", margin, own_fence,
                               language == "cpp" || language == "cuda" ? "cpp" : "unparsed");
        }
        if (line.starts_with('#') && text.substr(run.size()).starts_with(' ')) {
            return heading(run.size(), std::string(trim(text.substr(run.size()))));
        }
        code_ticks_ = text.empty() ? 0 : code_ticks_;
        std::string translated = prose(line);
        return number_is_prose ? translated.insert(translated.find('.'), "\\") : translated;
    }

private:
    static constexpr std::string_view own_fence = "~~~~~~~~";

    /// A sentence's last word, such as "32.", can land at a line's start. To Doxygen that is an
    /// item. To code hosts it is one only if it is "1.", starts a paragraph or goes on with a list.
    bool starts_with_prose_number(std::size_t margin, std::string_view text) {
        const std::size_t digits = text.find_first_not_of("0123456789");
        if (digits == 0 || digits == std::string_view::npos ||
            !text.substr(digits).starts_with(". ")) {
            if (margin == 0 && !text.empty() && !in_paragraph_) {
                numbered_margins_.clear();
            }
            return false;
        }
        if (!in_paragraph_ || text.starts_with("1.")) {
            numbered_margins_.insert(margin);
        }
        return !numbered_margins_.contains(margin);
    }

    /// Four spaces start code, but not within a paragraph or a list.
    bool is_indented_code(std::size_t margin, std::string_view text) {
        if (!text.empty() && margin == 0) {
            const std::string_view first_word = text.substr(0, text.find(' '));
            in_list_ = first_word == "-" || first_word == "*" ||
                       (first_word.ends_with('.') && text[0] >= '0' && text[0] <= '9');
        }
        const bool is_code = margin >= 4 && !in_paragraph_ && !in_list_;
        in_paragraph_ = !text.empty() && !is_code;
        return is_code;
    }

    std::string heading(std::size_t level, std::string title) {
        std::erase(title, '`');
        std::string label = label_;
        if (number_ > 1) {
            const std::string anchor = anchor_of(title);
            const int earlier = anchors_[anchor]++;
            label = heading_label(label_,
                                  earlier == 0 ? anchor : fmt::format("{}-{}", anchor, earlier));
        }
        // To Doxygen the title is no heading, and no level may be left out below it.
        return fmt::format("{} {} {{#{}}}", std::string(std::max<std::size_t>(level - 1, 1), '#'),
                           prose(title), label);
    }

    std::string prose(std::string_view rest) {
        std::string text;
        while (!rest.empty()) {
            std::size_t used = 1;
            if (rest[0] == '`') {
                used = run_length(rest);
                text += code_mark(used);
            } else if (code_ticks_ > 0) {
                text += rest[0];
            } else if (rest.starts_with("**") && (is_bold_ || !trim(rest.substr(2, 1)).empty())) {
                // Doxygen's own bold must start with a letter, and so cannot start with code.
                used = 2;
                is_bold_ = !is_bold_;
                text += is_bold_ ? "<b>" : "</b>";
            } else if (rest.starts_with("](") && rest.find(')') != std::string_view::npos) {
                used = rest.find(')') + 1;
                // The text of a link is not read as Markdown.
                const auto link = text.begin() + std::min(text.rfind('['), text.size());
                text.erase(std::remove(link, text.end(), '`'), text.end());
                text += fmt::format("]({})", relink_(rest.substr(2, used - 3), number_));
            } else if (rest[0] == '\\' && rest.size() > 1 && !is_alphanumeric(rest[1])) {
                used = 2;
                text += rest.substr(0, used);
            } else {
                text += is_special(rest) ? "\\" : "";
                text += rest[0];
            }
            rest.remove_prefix(used);
        }
        return text;
    }

    /// Between single backticks, Doxygen takes an apostrophe for the end of a quotation.
    std::string code_mark(std::size_t ticks) {
        if (code_ticks_ != 0 && code_ticks_ != ticks) {
            return std::string(ticks, '`');
        }
        code_ticks_ = code_ticks_ == 0 ? ticks : 0;
        return std::string(std::max<std::size_t>(ticks, 2), '`');
    }

    static bool is_special(std::string_view rest) {
        // Doxygen would make a dash of an option's hyphens.
        const bool is_option =
            rest.starts_with("--") && rest.size() > 2 && is_alphanumeric(rest[2]);
        return is_option || std::string_view("\\@#%$").find(rest[0]) != std::string_view::npos;
    }

    const std::string& label_;
    const Relink& relink_;
    int number_ = 0;
    std::string fence_;           ///< What opened the code block that this line is in.
    std::size_t code_ticks_ = 0;  ///< Likewise for a code span, which may go on over lines.
    bool in_list_ = false;
    bool in_paragraph_ = false;
    bool is_bold_ = false;
    std::set<std::size_t> numbered_margins_;  ///< Of the numbered lists that this line is in.
    std::map<std::string, int> anchors_;
};

}  // namespace

std::string as_label(std::string_view text) {
    std::string label;
    for (const char one : text) {
        label += is_alphanumeric(one) ? static_cast<char>(std::tolower(one)) : '-';
    }
    return label;
}

std::string heading_label(std::string_view page, std::string_view anchor) {
    return fmt::format("{}_{}", page, as_label(anchor));
}

std::string for_doxygen(std::string_view markdown, const std::string& label, const Relink& relink) {
    Translation translation(label, relink);
    std::string text;
    for (std::string_view line : split(markdown, '\n')) {
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        text += translation.next(line) + "\n";
    }
    return text;
}

}  // namespace strand::site
