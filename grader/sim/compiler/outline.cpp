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

class DeclarationReader {
public:
    DeclarationReader(const Source& source, Position first) : source_(source), at_(first) {
        result_.first = first;
    }

    Declaration read() && {
        for (; at_ < source_.end() && !source_.is_any(at_, {")", "]", "}"}); ++at_) {
            if (source_.is(at_, ";")) {
                end_declarator();
                return finish(has_parameters_ ? Declaration::Kind::function
                              : result_.declarators.empty() || is_class_head_
                                  ? Declaration::Kind::other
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
        } else if (source_.is(at_, ",") && !has_parameters_ && !is_class_head_) {
            end_declarator();
        } else if (in_initializer_) {
            return;
        } else if (source_.is(at_, "=")) {
            in_initializer_ = result_.has_initializer = true;
        } else if (source_.is(at_, ":")) {
            in_member_initializers_ = has_parameters_;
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
            if (source_.is_any(at_ + 1, {"*", "&"})) {
                read_pointer_declarator();
            } else {
                is_named_ = source_[at_ + 1].kind == TokenKind::literal;
                has_parameters_ = !is_named_;
                is_class_head_ = false;
            }
        }
    }

    /// `(*name)` or `(*name[4])`.
    void read_pointer_declarator() {
        for (Position i = at_ + 1; i < source_[at_].partner; i = source_.skip_brackets(i) + 1) {
            name_ = source_.is_word(i) ? i : name_;
            has_parameters_ |= source_.is(i, "(");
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

}  // namespace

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
        }
    }
    read_scope(source, 1, source.end(), false, top_level);
}

}  // namespace strand::sim
