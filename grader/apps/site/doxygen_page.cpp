// From Markdown as code hosts read it to a page for Doxygen.
#include <fmt/format.h>

#include <cctype>
#include <regex>
#include <stdexcept>
#include <utility>

#include "grader/apps/site/site.hpp"
#include "grader/support/csv.hpp"
#include "grader/support/markdown/markdown.hpp"
#include "grader/support/text.hpp"

namespace strand::site {
namespace {

/// Stands in the HTML before and after a part that Doxygen sets. UTF-8 never has this byte.
constexpr char gap = '\xFF';

std::string words_in(const Markdown& document, cmark_node* parent) {
    std::string words;
    for (cmark_node* node : document.all(std::nullopt, parent)) {
        const cmark_node_type type = cmark_node_get_type(node);
        words += type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE ? cmark_node_get_literal(node)
                 : type == CMARK_NODE_SOFTBREAK                     ? " "
                                                                    : "";
    }
    return words;
}

/// Escapes what Doxygen would take for a command, a tag, emphasis or a dash.
std::string verbatim(std::string_view words) {
    static const std::regex special(R"([\\@#%$&<>*]|\b_|--)");
    return std::regex_replace(std::string(words), special, R"(\$&)");
}

/// Doxygen passes this on unread. Its style sheets know tables by their classes, and in one part.
std::string html_only(std::string_view html) {
    // It puts a space first, which must not come between a link and its full stop.
    const std::string_view punctuation = html.substr(0, html.find_first_not_of(".,:;!?)"));
    std::string text(html.substr(punctuation.size()));
    for (const auto& [from, to] : {std::pair{"<table>", R"(<table class="markdownTable">)"},
                                   {"<th([ >])", R"(<th class="markdownTableHeadNone"$1)"},
                                   {"</?t(head|body)>", ""},
                                   {"endhtmlonly", "&#101;ndhtmlonly"}}) {
        text = std::regex_replace(text, std::regex(from), to);
    }
    return html == "\n" ? "" : fmt::format("{}\\htmlonly {}\\endhtmlonly", punctuation, text);
}

/// Replaces `node` with `text`, which goes into the HTML unchanged.
void leave_to_doxygen(cmark_node* node, const std::string& text) {
    const std::string marked = gap + text + gap;
    const bool is_inline = cmark_node_get_type(node) == CMARK_NODE_LINK;
    cmark_node* stand_in =
        cmark_node_new(is_inline ? CMARK_NODE_HTML_INLINE : CMARK_NODE_CUSTOM_BLOCK);
    const auto set_text = is_inline ? cmark_node_set_literal : cmark_node_set_on_enter;
    if (set_text(stand_in, marked.c_str()) == 0 || cmark_node_replace(node, stand_in) == 0) {
        throw std::logic_error("cmark-gfm refused to put this in a page: " + text);
    }
    cmark_node_free(node);
}

std::string heading(const std::string& title, int level, const std::string& label) {
    return fmt::format("{} {} {{#{}}}\n\n", std::string(level, '#'), verbatim(title), label);
}

}  // namespace

std::string as_label(std::string_view text) {
    std::string label = csv::lower_case(text);
    std::ranges::replace_if(label, [](unsigned char one) { return std::isalnum(one) == 0; }, '-');
    return label;
}

std::string heading_label(std::string_view page, std::string anchor) {
    // As code hosts make an anchor of a heading.
    std::erase_if(anchor, [](unsigned char one) {
        return std::isalnum(one) == 0 && one != ' ' && one != '-' && one != '_';
    });
    return fmt::format("{}_{}", page, as_label(anchor));
}

Page for_doxygen(std::string_view markdown, const std::string& label, const std::string& title,
                 const Relink& relink) {
    const Markdown document(markdown);
    Page page = {heading(title, 1, label), {}};
    const cmark_node* first = cmark_node_first_child(document.all(CMARK_NODE_DOCUMENT).at(0));
    for (cmark_node* node : document.all(CMARK_NODE_HEADING)) {
        const std::string words = words_in(document, node);
        const int level = cmark_node_get_heading_level(node);
        if (node == std::exchange(first, nullptr) && level == 1) {
            page.text = heading(words, 1, label);
            leave_to_doxygen(node, "");
            continue;
        }
        std::string anchor = heading_label(label, words);
        for (int repeat = 1; !page.headings.insert(anchor).second; ++repeat) {
            anchor = heading_label(label, fmt::format("{}-{}", words, repeat));
        }
        // To Doxygen the title is no heading, and no level may be left out below it.
        leave_to_doxygen(node, "\n\n" + heading(words, std::max(level - 1, 1), anchor));
    }
    for (cmark_node* node : document.all(CMARK_NODE_CODE_BLOCK)) {
        const std::string_view language = cmark_node_get_fence_info(node);
        leave_to_doxygen(node,
                         fmt::format("\n\n~~~~~~~~{{.{}}}\n{}~~~~~~~~\n\n",
                                     language == "cpp" || language == "cuda" ? "cpp" : "unparsed",
                                     cmark_node_get_literal(node)));
    }
    for (const cmark_node_type type : {CMARK_NODE_IMAGE, CMARK_NODE_LINK}) {
        for (cmark_node* node : document.all(type)) {
            const std::string address =
                relink(cmark_node_get_url(node), cmark_node_get_start_line(node));
            cmark_node_set_url(node, address.c_str());
            if (type == CMARK_NODE_LINK && address.starts_with("@ref ")) {
                leave_to_doxygen(node, fmt::format("{} \"{}\"", address, words_in(document, node)));
            }
        }
    }
    const std::string html = document.html();
    bool is_html = true;
    for (const std::string_view piece : split(html, gap)) {
        page.text += std::exchange(is_html, !is_html) ? html_only(piece) : std::string(piece);
    }
    return page;
}

}  // namespace strand::site
