#include "grader/support/markdown/markdown.hpp"

#include <cmark-gfm-core-extensions.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <mutex>

#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"

namespace strand {

/// "Unsafe" keeps a page's own HTML. The extension `tagfilter` takes scripts out of it.
constexpr int markdown_options = CMARK_OPT_UNSAFE | CMARK_OPT_NOBREAKS | CMARK_OPT_VALIDATE_UTF8;

Markdown::Markdown(std::string_view text)
    : parser_(cmark_parser_new(markdown_options), cmark_parser_free),
      root_(nullptr, cmark_node_free) {
    // While it parses, the library marks its extensions' characters in a table that threads share.
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    cmark_gfm_core_extensions_ensure_registered();
    for (const char* name : {"autolink", "strikethrough", "table", "tagfilter"}) {
        cmark_parser_attach_syntax_extension(parser_.get(), cmark_find_syntax_extension(name));
    }
    cmark_parser_feed(parser_.get(), text.data(), text.size());
    root_.reset(cmark_parser_finish(parser_.get()));
}

std::vector<cmark_node*> Markdown::all(std::optional<cmark_node_type> type,
                                       cmark_node* within) const {
    const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(
        cmark_iter_new(within != nullptr ? within : root_.get()), cmark_iter_free);
    std::vector<cmark_node*> nodes;
    while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
        cmark_node* node = cmark_iter_get_node(walk.get());
        if (cmark_iter_get_event_type(walk.get()) == CMARK_EVENT_ENTER &&
            (!type || cmark_node_get_type(node) == type)) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

std::string Markdown::html() const {
    const std::unique_ptr<char, void (*)(void*)> text(
        cmark_render_html(root_.get(), markdown_options,
                          cmark_parser_get_syntax_extensions(parser_.get())),
        cmark_get_default_mem_allocator()->free);
    return text.get();
}

std::optional<std::string> with_block(const std::string& file, std::string_view page,
                                      std::string_view begin, std::string_view end,
                                      std::string_view block) {
    const Markdown document(page);
    std::vector<cmark_node*> markers = document.all(CMARK_NODE_HTML_BLOCK);
    const auto is = [](cmark_node* node, std::string_view marker) {
        return trim(cmark_node_get_literal(node)).starts_with(marker);
    };
    std::erase_if(markers, [&](cmark_node* node) { return !is(node, begin) && !is(node, end); });
    const std::vector<std::string_view> lines = split(page, '\n');
    std::string text;
    const char* copied = page.begin();
    for (std::size_t i = 0; i < markers.size(); i += 2) {
        const int line = cmark_node_get_start_line(markers[i]);
        if (i + 1 == markers.size() || !is(markers[i], begin) || !is(markers[i + 1], end)) {
            throw InputError(
                fmt::format("{}:{}: this marker has no partner. A line that starts with `{}` must "
                            "be followed by one that starts with `{}`.",
                            file, line, begin, end));
        }
        const std::string_view first = lines.at(line - 1);
        text.append(copied, first.begin());
        text +=
            fmt::to_string(fmt::join(split(block, '\n'), first.ends_with('\r') ? "\r\n" : "\n"));
        copied = trim(lines.at(cmark_node_get_start_line(markers[i + 1]) - 1)).end();
    }
    return markers.empty() ? std::nullopt : std::optional(text.append(copied, page.end()));
}

}  // namespace strand
