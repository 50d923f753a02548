#include "grader/sim/compiler/outline.hpp"

#include <algorithm>

namespace strand::sim {
namespace {

/// Words whose parentheses are no parameter list.
bool takes_operand(const Source& source, Position at) {
    return source.is(at + 1, "(") &&
           source.is_any(
               at, {"__attribute__", "alignas", "decltype", "noexcept", "throw", "asm", "__asm__",
                    "explicit", "__typeof__", "__launch_bounds__", "requires"});
}

/// Whether what is between these parentheses might be an expression rather than parameters.
bool may_be_expression(const Source& source, Position open) {
    const Position close = source[open].partner;
    for (Position at = open + 1; at < close; at = source.skip_brackets(at) + 1) {
        const bool is_cast = source.is_any(at + 1, {"(", "{"});
        if ((source.is_type_keyword(at) && !is_cast) || source.is(at, "const") ||
            (source.is_word(at) && source.is_word(at + 1) && !source.is(at, "sizeof"))) {
            return false;
        }
        at = source.is(at + 1, "<") ? source.skip_angles(at + 1) : at;
    }
    return close > open + 1 && !source.is_any(close - 1, {"*", "&", "&&"});
}

class DeclarationReader {
public:
    DeclarationReader(const Source& source, Position first) : source_(source), at_(first) {
        result_.first = first;
    }

    Declaration read() && {
        for (; at_ < source_.end() && !source_.is_any(at_, {")", "]", "}"}); ++at_) {
            if (source_.is(at_, ";")) {
                end_declarator();
                result_.may_be_variable |= follows_possible_initializer();
                return finish(
                    has_parameters_ || result_.may_be_variable      ? Declaration::Kind::function
                    : result_.declarators.empty() || is_class_head_ ? Declaration::Kind::other
                                                                    : Declaration::Kind::variable);
            }
            if (source_.is(at_, "{") && opens_function_body()) {
                end_declarator();
                result_.body = at_;
                at_ = source_.skip_brackets(at_);
                return finish(at_ == result_.body ? Declaration::Kind::other
                                                  : Declaration::Kind::function);
            }
            step();
            at_ = source_.skip_brackets(at_);
        }
        --at_;
        return finish(Declaration::Kind::other);
    }

private:
    Declaration finish(Declaration::Kind kind) {
        result_.kind = kind;
        result_.last = std::max(at_, result_.first);
        if (kind == Declaration::Kind::other) {
            result_.body = nowhere;
        }
        if (!result_.declarators.empty()) {
            std::erase(result_.specifiers, result_.declarators.front().name);
        }
        return std::move(result_);
    }

    [[nodiscard]] bool opens_function_body() const {
        const Position before = at_ - 1;
        if (source_.is(result_.first - 1, "]") &&
            source_.is_any(before, {"__device__", "__host__"})) {
            return true;  // A lambda without parameters.
        }
        const bool initializes_member =
            in_member_initializers_ && (source_.is_word(before) || source_.is(before, ">"));
        const bool is_requirement = source_.is(before, "requires") ||
                                    (source_.is(source_[before].partner - 1, "requires") &&
                                     source_.is(source_[before].partner - 2, "requires"));
        return has_parameters_ && !in_initializer_ && !initializes_member && !is_requirement;
    }

    /// Whether what was taken for parameters ends here, and might be a value as well.
    [[nodiscard]] bool follows_possible_initializer() const {
        return has_parameters_ && source_[result_.parameters].partner == at_ - 1 &&
               (name_ != nowhere || !result_.declarators.empty()) &&
               may_be_expression(source_, result_.parameters);
    }

    void end_declarator() {
        if (name_ != nowhere) {
            result_.declarators.push_back({name_, is_array_});
        }
        name_ = nowhere;
        is_array_ = in_initializer_ = is_named_ = false;
    }

    void step() {
        if (source_.is(at_, "<") && source_.is_word(at_ - 1)) {
            at_ = source_.skip_angles(at_);
        } else if (source_.is(at_, ",") && follows_possible_initializer()) {
            result_.may_be_variable = true;
            has_parameters_ = false;
            end_declarator();
        } else if (source_.is(at_, ",") && !has_parameters_ && !is_class_head_) {
            end_declarator();
        } else if (in_initializer_) {
            return;
        } else if (source_.is(at_, "=")) {
            in_initializer_ = result_.has_initializer = true;
        } else if (source_.is(at_, ":")) {
            in_member_initializers_ = has_parameters_;
            result_.member_initializers = has_parameters_ ? at_ : nowhere;
        } else if (source_.is_word(at_) || source_.is(at_, "*")) {
            read_word();
        } else if (!has_parameters_) {
            read_bracket();
        }
    }

    void read_word() {
        const bool is_qualifier = source_.is_any(at_, {"__device__", "__host__", "__global__"});
        if (is_qualifier || (result_.declarators.empty() && !has_parameters_ && !is_named_)) {
            result_.specifiers.push_back(at_);
        }
        if (takes_operand(source_, at_)) {
            ++at_;
        } else if (has_parameters_ || is_named_ || is_qualifier) {
            return;
        } else if (source_.is(at_, "operator")) {
            name_ = at_;
            at_ += source_.is(at_ + 1, "(") ? 2 : 0;
            while (at_ + 1 < source_.end() && !source_.is_any(at_ + 1, {"(", ";"})) {
                ++at_;
            }
        } else if (source_.is_any(at_, {"struct", "class", "union", "enum"})) {
            is_class_head_ = true;
            name_ = nowhere;
        } else {
            // In `struct Stats stats;` the second name is a variable's.
            const bool is_second_name =
                name_ == at_ - 1 && source_.is_any(at_ + 1, {";", "[", "=", ","}) &&
                !source_.is_any(name_, {"public", "private", "protected", "virtual"});
            is_class_head_ &= !is_second_name && !source_.is(at_, "*");
            name_ = source_.is_word(at_) ? at_ : name_;
        }
    }

    void read_bracket() {
        if (source_.is(at_, "[") && !source_.is(at_ + 1, "[")) {
            is_array_ = is_named_ = true;
        } else if (source_.is(at_, "{") && is_class_head_) {
            result_.class_body = at_;
            is_class_head_ = false;
            name_ = nowhere;
        } else if (source_.is(at_, "(") && !is_named_) {
            const bool follows_name = name_ == at_ - 1 && !source_.is_type_keyword(name_) &&
                                      source_.is_any(source_[at_].partner + 1, {";", ","}) &&
                                      source_.is_any(name_ - 1, {"*", "&"});
            if (source_.is_any(at_ + 1, {"*", "&"}) && !follows_name) {
                read_pointer_declarator();
            } else {
                is_named_ = opens_initializer();
                has_parameters_ = !is_named_;
                result_.parameters = has_parameters_ ? at_ : nowhere;
                is_class_head_ = false;
            }
        }
    }

    [[nodiscard]] bool opens_initializer() const {
        const auto has = [&](std::string_view word) { return result_.has(source_, word); };
        const bool starts_no_type =
            !source_.is_word(at_ + 1) && !source_.is_any(at_ + 1, {")", "::", "[", "..."});
        return starts_no_type || has("__constant__") || has("__managed__") || has("__shared__") ||
               (!result_.declarators.empty() && may_be_expression(source_, at_));
    }

    /// `(*name)` or `(*name[4])`.
    void read_pointer_declarator() {
        for (Position i = at_ + 1; i < source_[at_].partner; i = source_.skip_brackets(i) + 1) {
            name_ = source_.is_word(i) ? i : name_;
            has_parameters_ |= source_.is(i, "(");
            is_array_ |= source_.is(i, "[");
        }
        is_named_ = true;
    }

    const Source& source_;
    Position at_;
    Declaration result_;
    Position name_ = nowhere;
    bool is_named_ = false;  ///< `name_` is final for this declarator.
    bool is_array_ = false;
    bool is_class_head_ = false;
    bool has_parameters_ = false;
    bool in_initializer_ = false;
    bool in_member_initializers_ = false;
};

bool is_qualifier(const Source& source, Position at) {
    return source[at].text.starts_with("__") &&
           source.is_any(at,
                         {"__global__", "__device__", "__shared__", "__constant__", "__managed__"});
}

/// Goes back from a qualifier over the words that may come before it.
Position start_of_declaration(const Source& source, Position at) {
    for (;;) {
        if (source.is(at - 1, ")") && takes_operand(source, source[at - 1].partner - 1)) {
            at = source[at - 1].partner - 1;
        } else if ((source.is_word(at - 1) && !source.is_any(at - 1, {"else", "do", "mutable"})) ||
                   source.is_any(at - 1, {"::", "*", "&"})) {
            --at;
        } else if (source.is(at - 1, ")") && source.is(source[at - 1].partner - 1, "]")) {
            return source[at - 1].partner;  // A lambda with its qualifier after its parameters.
        } else {
            return at;
        }
    }
}

Position skip_template_headers(const Source& source, Position at) {
    while (source.is(at, "template") && source.is(at + 1, "<")) {
        at = source.skip_angles(at + 1) + 1;
    }
    return at;
}

/// The `{` of a namespace or of `extern "C"` that begins here.
Position scope_opened_at(const Source& source, Position at) {
    if (source.is(at, "extern") && source[at + 1].kind == TokenKind::literal) {
        return source.is(at + 2, "{") ? at + 2 : nowhere;
    }
    if (!source.is(at + (source.is(at, "inline") ? 1 : 0), "namespace")) {
        return nowhere;
    }
    while (at < source.end() && !source.is_any(at, {"{", ";"})) {
        at = source.skip_brackets(at) + 1;
    }
    return source.is(at, "{") ? at : nowhere;
}

void read_scope(const Source& source, Position at, Position end, bool is_class,
                std::vector<Declaration>& found) {
    while (at < end) {
        if (source[at].is_system) {
            at = source.skip_brackets(at) + 1;
        } else if (const Position open = scope_opened_at(source, at)) {
            at = open + 1;
        } else if (source.is_any(at, {"}", ";", ":", "public", "protected", "private"})) {
            ++at;
        } else {
            Declaration declaration = read_declaration(source, skip_template_headers(source, at));
            declaration.is_member = is_class;
            at = declaration.last + 1;
            const Position open_class =
                declaration.has(source, "enum") ? nowhere : declaration.class_body;
            found.push_back(std::move(declaration));
            if (open_class != nowhere) {
                read_scope(source, open_class + 1, source[open_class].partner, true, found);
            }
        }
    }
}

/// Reads the parameter from `at` up to `end`, where its default argument or the next one begins.
Parameter read_parameter(const Source& source, Position at, Position end) {
    bool has_type = false;
    bool has_ampersand = false;
    for (; at < end; at = source.skip_brackets(at) + 1) {
        if (takes_operand(source, at)) {
            has_type |= source.is_any(at++, {"decltype", "__typeof__"});
        } else if (source.is(at, "<")) {
            at = source.skip_angles(at);
        } else if (source.is(at, "(")) {
            // Either `(*name)`, or the parameters of a function that has no name.
            end = source.is_any(at + 1, {"*", "&"}) ? source[at].partner : at;
            has_ampersand = source.is(++at, "&");
        } else if (source.is_any(at, {"&", "&&"})) {
            has_ampersand = true;
        } else if (source.is_word(at) &&
                   !source.is_any(at, {"const", "volatile", "struct", "class", "union", "enum",
                                       "typename", "template", "__restrict__", "__restrict"})) {
            if (has_type && !source.is_type_keyword(at) && !source.is(at - 1, "::") &&
                !source.is(at - 1, "template") && !source.is(at + 1, "::")) {
                return {at, source.is(at - 1, "..."), has_ampersand};
            }
            has_type = true;
        } else {
            // In the head of a template these two are the type.
            has_type |= source.is_any(at, {"class", "typename"}) &&
                        (at + 2 == end || (at + 3 == end && source.is(at + 1, "...")));
        }
    }
    return {nowhere, false, has_ampersand};
}

void add_template_words(const Source& source, Position at, std::set<std::string_view>& words) {
    for (; at < source.end() && !source.is_any(at, {"{", ";", "="});
         at = source.skip_brackets(at) + 1) {
        if (source.is_word(at)) {
            words.insert(source[at].text);
        }
    }
}

}  // namespace

std::vector<Parameter> read_parameters(const Source& source, Position open, Position close) {
    std::vector<Parameter> parameters;
    for (Position first = open + 1; first < close;) {
        Position end = nowhere;
        Position at = first;
        for (; at < close && !source.is(at, ","); at = source.skip_brackets(at) + 1) {
            end = end == nowhere && source.is(at, "=") ? at : end;
            at = source.is(at, "<") ? source.skip_angles(at) : at;
        }
        parameters.push_back(read_parameter(source, first, end == nowhere ? at : end));
        first = at + 1;
    }
    return parameters;
}

Position opening_angle(const Source& source, Position at) {
    for (int depth = 0; at != nowhere && !source.is(at, ";"); --at) {
        depth += source.is(at, ">") ? 1 : 0;
        if (source.is(at, "<") && --depth == 0) {
            break;
        }
        at = source[at].partner == nowhere ? at : std::min(at, source[at].partner);
    }
    return at;
}

bool Declaration::is_constant(const Source& source) const {
    bool constant = false;
    for (const Position at : specifiers) {
        constant = source.is(at, "const") || (constant && !source.is(at, "*"));
    }
    return constant || has(source, "constexpr");
}

Position Declaration::find(const Source& source, std::string_view word) const {
    const auto found =
        std::ranges::find_if(specifiers, [&](Position at) { return source.is(at, word); });
    return found == specifiers.end() ? nowhere : *found;
}

Side Declaration::side(const Source& source) const {
    if (has(source, "__global__")) {
        return Side::kernel;
    }
    if (std::ranges::none_of(specifiers, [&](Position at) { return is_qualifier(source, at); })) {
        return Side::host;
    }
    return has(source, "__host__") ? Side::both : Side::device;
}

Declaration read_declaration(const Source& source, Position first) {
    return DeclarationReader(source, first).read();
}

Outline::Outline(const Source& source) {
    for (Position at = 1; at < source.end(); ++at) {
        if (is_qualifier(source, at)) {
            const Position first = start_of_declaration(source, at);
            if (qualified.empty() || qualified.back().first != first) {
                qualified.push_back(read_declaration(source, first));
            }
        } else if (source.is(at, "template") && source.is(at + 1, "<")) {
            add_template_words(source, source.skip_angles(at + 1), template_words);
        }
    }
    read_scope(source, 1, source.end(), false, top_level);
    std::set<Position> member_ends;
    for (const Declaration& declaration : top_level) {
        member_ends.insert(declaration.is_member ? declaration.last : nowhere);
    }
    for (Declaration& declaration : qualified) {
        declaration.is_member = member_ends.contains(declaration.last);
    }
}

}  // namespace strand::sim
