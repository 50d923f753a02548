/// \file
/// Markdown as code hosts read it. Only the instructor's tools may use this.
#pragma once

#include <cmark-gfm.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace strand {

class Markdown {
public:
    explicit Markdown(std::string_view text);

    /// The nodes of a `type` in the order of the text: all of them, or those `within` one.
    [[nodiscard]] std::vector<cmark_node*> all(std::optional<cmark_node_type> type,
                                               cmark_node* within = nullptr) const;
    /// With the changes that were made to the nodes.
    [[nodiscard]] std::string html() const;

private:
    std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser_;
    std::unique_ptr<cmark_node, void (*)(cmark_node*)> root_;
};

/// `page` with `block` in the place of the comments that start with `begin` and with `end`, and of
/// all between them. Nothing if it has neither. Throws InputError, naming `file`, if one is alone.
std::optional<std::string> with_block(const std::string& file, std::string_view page,
                                      std::string_view begin, std::string_view end,
                                      std::string_view block);

}  // namespace strand
