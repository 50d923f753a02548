#include "grader/apps/site/markdown.hpp"

#include <cmark-gfm-core-extensions.h>
#include <fmt/format.h>

#include <cctype>
#include <memory>
#include <regex>
#include <stdexcept>
#include <vector>

#include "grader/support/text.hpp"

namespace strand::site {
namespace {

/// "Unsafe" keeps a page's own HTML. The extension `tagfilter` takes scripts out of it.
constexpr int options = CMARK_OPT_UNSAFE | CMARK_OPT_NOBREAKS | CMARK_OPT_VALIDATE_UTF8;
/// Stands in the HTML for a part that Doxygen sets. UTF-8 never has this byte.
constexpr const char* gap = "\xFF";

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// `root` and all below it, in the order of the text. Other headings are not entered.
std::vector<cmark_node*> nodes_of(cmark_node* root) {
    const Owned<cmark_iter> walk(cmark_iter_new(root), cmark_iter_free);
    std::vector<cmark_node*> nodes;
    while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
        cmark_node* node = cmark_iter_get_node(walk.get());
        if (cmark_iter_get_event_type(walk.get()) == CMARK_EVENT_ENTER) {
            nodes.push_back(node);
        }
        if (node != root && cmark_node_get_type(node) == CMARK_NODE_HEADING) {
            cmark_iter_reset(walk.get(), node, CMARK_EVENT_EXIT);
        }
    }
    return nodes;
}

std::string words_in(cmark_node* parent) {
    std::string words;
    for (cmark_node* node : nodes_of(parent)) {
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

std::string code_block(cmark_node* node) {
    const std::string_view language = cmark_node_get_fence_info(node);
    return fmt::format("\n\n~~~~~~~~{{.{}}}\n{}~~~~~~~~\n\n",
                       language == "cpp" || language == "cuda" ? "cpp" : "unparsed",
                       cmark_node_get_literal(node));
}

std::string heading(cmark_node* node, const std::string& page, std::set<std::string>& labels) {
    const std::string title = words_in(node);
    std::string label = heading_label(page, title);
    for (int repeat = 1; !labels.insert(label).second; ++repeat) {
        label = heading_label(page, fmt::format("{}-{}", title, repeat));
    }
    // To Doxygen the title is no heading, and no level may be left out below it.
    const int level = std::max(cmark_node_get_heading_level(node) - 1, 1);
    return fmt::format("\n\n{} {} {{#{}}}\n\n", std::string(level, '#'), verbatim(title), label);
}

}  // namespace

std::string as_label(std::string_view text) {
    std::string label;
    for (const unsigned char one : text) {
        label += std::isalnum(one) != 0 ? static_cast<char>(std::tolower(one)) : '-';
    }
    return label;
}

std::string heading_label(std::string_view page, std::string anchor) {
    // As code hosts make an anchor of a heading.
    std::erase_if(anchor, [](unsigned char one) {
        return std::isalnum(one) == 0 && one != ' ' && one != '-' && one != '_';
    });
    return fmt::format("{}_{}", page, as_label(anchor));
}

Page for_doxygen(std::string_view markdown, const std::string& label, std::string_view title,
                 const Relink& relink) {
    cmark_gfm_core_extensions_ensure_registered();
    const Owned<cmark_parser> parser(cmark_parser_new(options), cmark_parser_free);
    for (const char* name : {"autolink", "strikethrough", "table", "tagfilter"}) {
        cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
    }
    cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
    const Owned<cmark_node> document(cmark_parser_finish(parser.get()), cmark_node_free);

    Page page = {fmt::format("# {} {{#{}}}\n\n", verbatim(title), label), {}};
    std::vector<std::string> fillings;
    std::vector<Owned<cmark_node>> taken_out;  // Their children are still to be visited.
    const auto leave_to_doxygen = [&](cmark_node* node, cmark_node_type kind, std::string text) {
        cmark_node* stand_in = cmark_node_new(kind);
        if (cmark_node_set_literal(stand_in, gap) == 0 || cmark_node_replace(node, stand_in) == 0) {
            throw std::logic_error("cmark-gfm refused a change to the page " + label);
        }
        taken_out.emplace_back(node, cmark_node_free);
        fillings.push_back(std::move(text));
    };
    for (cmark_node* node : nodes_of(document.get())) {
        const cmark_node_type type = cmark_node_get_type(node);
        if (node == cmark_node_first_child(document.get()) &&
            cmark_node_get_heading_level(node) == 1) {
            page.text = fmt::format("# {} {{#{}}}\n\n", verbatim(words_in(node)), label);
            leave_to_doxygen(node, CMARK_NODE_HTML_BLOCK, "");
        } else if (type == CMARK_NODE_HEADING) {
            leave_to_doxygen(node, CMARK_NODE_HTML_BLOCK, heading(node, label, page.headings));
        } else if (type == CMARK_NODE_CODE_BLOCK) {
            leave_to_doxygen(node, CMARK_NODE_HTML_BLOCK, code_block(node));
        } else if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
            const std::string address =
                relink(cmark_node_get_url(node), cmark_node_get_start_line(node));
            cmark_node_set_url(node, address.c_str());
            if (address.starts_with("@ref ")) {
                leave_to_doxygen(node, CMARK_NODE_HTML_INLINE,
                                 fmt::format("{} \"{}\"", address, words_in(node)));
            }
        }
    }
    const Owned<char> html(cmark_render_html(document.get(), options,
                                             cmark_parser_get_syntax_extensions(parser.get())),
                           [](char* text) { cmark_get_default_mem_allocator()->free(text); });
    fillings.emplace_back();  // The last piece has no gap after it.
    std::size_t next = 0;
    for (const std::string_view piece : split(html.get(), *gap)) {
        page.text += html_only(piece) + fillings.at(next++);
    }
    return page;
}

}  // namespace strand::site
