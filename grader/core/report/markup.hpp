/// \file
/// HTML and SVG, kept apart from text by their type, and the templates that make them.
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace strand {

class Markup {
public:
    Markup() = default;
    /// Shows as `text`, in an element or in a quoted attribute.
    explicit Markup(std::string_view text);
    /// Takes `source` as it is. No part of it may come from a user unescaped.
    static Markup trusted(std::string source) {
        Markup markup;
        markup.source_ = std::move(source);
        return markup;
    }

    [[nodiscard]] const std::string& source() const { return source_; }
    [[nodiscard]] bool empty() const { return source_.empty(); }

    void operator+=(const Markup& more) { source_ += more.source_; }
    Markup operator+(const Markup& more) const { return trusted(source_ + more.source_); }

private:
    std::string source_;
};

struct Field;
using Fields = std::vector<Field>;

struct Field {
    std::string name;
    std::variant<bool, std::string, Markup, std::vector<Fields>> value;
};

/// Fills a Mustache template. `{{name}}` is text, and is escaped; `{{{name.html}}}` is Markup.
/// `{{#name}}` repeats its section for a list, and leaves it out for whatever is empty or false.
/// Throws std::logic_error for a name that is not given, or a tag that could leave text unescaped.
Markup render(std::string_view mustache, const Fields& fields);

}  // namespace strand
