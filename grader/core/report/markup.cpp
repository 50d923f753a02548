#include "grader/core/report/markup.hpp"

#include <mustache.hpp>
#include <stdexcept>

namespace strand {
namespace {

using Data = kainjow::mustache::data;

Data data_of(const Fields& fields);

Data data_of(bool value) {
    return value;
}

Data data_of(const std::string& text) {
    return text.empty() ? Data(false) : Data(text);
}

Data data_of(const Markup& markup) {
    return markup.empty() ? Data(false) : Data("html", markup.source());
}

Data data_of(const std::vector<Fields>& items) {
    Data list = Data::type::list;
    for (const Fields& item : items) {
        list.push_back(data_of(item));
    }
    return list;
}

Data data_of(const Fields& fields) {
    Data object;
    for (const Field& field : fields) {
        object[field.name] = std::visit([](const auto& one) { return data_of(one); }, field.value);
    }
    return object;
}

/// Mustache itself shows nothing for a misspelt name, which would hide a part of a report.
struct StrictContext : kainjow::mustache::context<std::string> {
    using context::context;

    const Data* get(const std::string& name) const override {
        const bool is_markup = name.ends_with(".html");
        const Data* value = context::get(is_markup ? name.substr(0, name.find('.')) : name);
        if (value == nullptr || (is_markup && value->is_string())) {
            throw std::logic_error("a template was given no " + name);
        }
        return is_markup ? value->get("html") : value;
    }
};

bool escapes_all_text(std::string_view mustache) {
    for (std::size_t at = 0; (at = mustache.find("{{", at)) != std::string_view::npos; at += 2) {
        const std::string_view tag = mustache.substr(at, mustache.find("}}", at) - at);
        if (tag.find_first_of("{&>=", 2) != std::string_view::npos && !tag.ends_with(".html")) {
            return false;
        }
    }
    return true;
}

}  // namespace

Markup::Markup(std::string_view text) {
    for (const char character : text) {
        if (std::string_view("&<>\"'").find(character) != std::string_view::npos) {
            source_ += "&#" + std::to_string(int{character}) + ";";
        } else if (static_cast<unsigned char>(character) < ' ' && character != '\n' &&
                   character != '\t') {
            source_ += "\uFFFD";  // XML has no way to write these.
        } else {
            source_ += character;
        }
    }
}

Markup render(std::string_view mustache, const Fields& fields) {
    kainjow::mustache::mustache parsed{std::string(mustache)};
    if (!parsed.is_valid() || !escapes_all_text(mustache)) {
        throw std::logic_error("a template is malformed or unsafe. " + parsed.error_message());
    }
    parsed.set_custom_escape([](const std::string& text) { return Markup(text).source(); });
    const Data data = data_of(fields);
    StrictContext context(&data);
    return Markup::trusted(parsed.render(context));
}

}  // namespace strand
