#include "grader/sim/compiler/sides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "grader/sim/compiler/rewriter.hpp"

namespace strand::sim {
namespace {

using Names = std::set<std::string_view>;

/// What a declaration is marked as. The mark's text is `mark_label`, this letter, and the name.
enum class Entity : char {
    host_function = 'h',
    device_function = 'd',
    common_function = 'b',
    kernel = 'k',
    host_variable = 'v',
    constant = 'c',
    constant_array = 'a'
};

constexpr std::string_view mark_label = "' is deprecated: strand-mark ";
constexpr std::string_view mark_text = mark_label.substr(mark_label.find("strand"));

/// Names that are declared for the device ahead of their definition, which need not say so again.
Names declared_ahead(const Source& source, const Outline& outline) {
    Names names;
    for (const Declaration& declaration : outline.qualified) {
        for (const Declarator& declarator : declaration.declarators) {
            if (declaration.body == nowhere && !source[declarator.name].is_system) {
                names.insert(source[declarator.name].text);
            }
        }
    }
    return names;
}

/// Constant arrays whose elements device code reads while compiling.
Names arrays_in_constants(const Source& source, const Sides& sides) {
    Names names;
    bool in_constant = false;
    for (Position at = 1; at < source.end(); ++at) {
        in_constant = sides[at] != Runs::outside_functions && !source.is(at, ";") &&
                      (in_constant || source.is_any(at, {"constexpr", "__shared__", "case"}));
        if (sides[at] == Runs::on_device && source.is(at + 1, "[") &&
            (in_constant || source[at + 2].kind == TokenKind::literal)) {
            names.insert(source[at].text);
        }
    }
    return names;
}

/// Nothing if device code may use this declaration of the host's, or if that is unclear.
std::optional<Entity> host_entity(const Source& source, const Declaration& declaration,
                                  const Names& constant_arrays, bool relaxed_constexpr) {
    const auto [name, is_array] = declaration.declarators.front();
    const bool is_constant = declaration.is_constant(source);
    if (declaration.kind == Declaration::Kind::variable) {
        const bool is_known_to_compiler =
            is_constant && (!is_array || declaration.declarators.size() > 1 ||
                            constant_arrays.contains(source[name].text));
        const bool is_field = declaration.is_member && !declaration.has(source, "static");
        return is_known_to_compiler || is_field ? std::nullopt
                                                : std::optional(Entity::host_variable);
    }
    // `const int n(m);` is no function, nor is a deduction guide or a static_assert.
    const bool is_unclear = declaration.body == nowhere && !declaration.is_member &&
                            (is_constant || name == declaration.first);
    return is_unclear || source.is(name, "static_assert") ||
                   (relaxed_constexpr && declaration.has(source, "constexpr"))
               ? std::nullopt
               : std::optional(Entity::host_function);
}

std::optional<Entity> device_entity(const Source& source, const Declaration& declaration,
                                    bool relaxed_constexpr) {
    if (declaration.kind == Declaration::Kind::variable) {
        if (!declaration.has(source, "__constant__") || declaration.declarators.size() > 1) {
            return std::nullopt;
        }
        return declaration.declarators.front().is_array ? Entity::constant_array : Entity::constant;
    }
    if (declaration.side(source) == Side::kernel) {
        return Entity::kernel;
    }
    const bool is_common = declaration.side(source) == Side::both ||
                           (relaxed_constexpr && declaration.has(source, "constexpr"));
    return is_common ? Entity::common_function : Entity::device_function;
}

bool can_be_marked(const Source& source, const Declaration& declaration) {
    const auto has = [&](std::string_view word) { return declaration.has(source, word); };
    const bool is_defaulted =
        declaration.kind == Declaration::Kind::function && declaration.has_initializer;
    return declaration.kind != Declaration::Kind::other && !declaration.declarators.empty() &&
           declaration.class_body == nowhere && !is_defaulted && !declaration.may_be_variable &&
           std::ranges::none_of(std::array{"typedef", "using", "template", "requires", "concept",
                                           "namespace", "consteval", "friend"},
                                has);
}

bool is_assigned(const Source& source, Position name, bool is_array) {
    const Position last = is_array ? source.skip_brackets(name + 1) : name;
    return is_array == source.is(name + 1, "[") && !source.is(name - 1, "*") &&
           source.is_any(
               last + 1,
               {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"});
}

/// What is wrong if the token `at` stands for an `entity`; empty if nothing is.
std::string_view misuse(const Source& source, Position at, Runs runs, Entity entity) {
    const Position next = (source.is(at + 1, "<") ? source.skip_angles(at + 1) : at) + 1;
    switch (entity) {
        case Entity::kernel:
            return source.is(next, "(")
                       ? "is a kernel, which cannot be called like a function. Launch it: "
                         "kernel<<<blocks, threads>>>(arguments)"
                       : "";
        case Entity::host_variable:
            return runs == Runs::on_device
                       ? "is a host variable, which device code cannot use. Make it __device__ or "
                         "__constant__, or pass it as an argument"
                       : "";
        case Entity::constant:
        case Entity::constant_array:
            return runs == Runs::on_device &&
                           is_assigned(source, at, entity == Entity::constant_array)
                       ? "is __constant__, so device code cannot change it. Make it __device__"
                       : "";
        default:
            break;
    }
    if (source.is(next, "<<") && source.is(next + 1, "<")) {
        return "is not a kernel, so it cannot be launched. Mark it __global__";
    }
    if (entity == Entity::host_function && runs == Runs::on_device) {
        return "is a host function, which device code cannot call. Mark it __device__, or __host__ "
               "__device__ to use it on both sides";
    }
    // The host may take the address.
    const bool is_only_named = source.is_word(at) && source.is_any(next, {",", ")", ";", "}"});
    return entity == Entity::device_function && runs == Runs::on_host && !is_only_named
               ? "is a __device__ function, which host code cannot call. Call it from a kernel, or "
                 "mark it __host__ __device__ to use it on both sides"
               : "";
}

/// Whether any of `words` would be wrong if it meant this entity.
bool looks_misused(const Source& source, const Sides& sides,
                   const std::multimap<std::string_view, Position>& words, std::string_view name,
                   Entity entity) {
    const auto [first, last] = words.equal_range(name);
    return (name == "operator" && entity != Entity::common_function) ||
           std::any_of(first, last, [&](const auto& word) {
               return !misuse(source, word.second, sides[word.second], entity).empty();
           });
}

/// Where an attribute can go in front of a declaration.
Position place_for_mark(const Source& source, Position at) {
    at += source.is(at, "extern") && source[at + 1].kind == TokenKind::literal ? 2 : 0;
    while (source.is_any(at, {"[", "alignas"})) {
        at = source.skip_brackets(source.is(at, "[") ? at : at + 1) + 1;
    }
    return at;
}

}  // namespace

Sides::Sides(const Source& source, const Outline& outline)
    : source_(source), outline_(outline), runs_(source.end(), Runs::outside_functions) {
    const Names ahead = declared_ahead(source, outline);
    for (const Declaration& function : outline.top_level) {
        if (function.body != nowhere && function.side(source) == Side::host) {
            const bool is_unclear = function.declarators.empty() ||
                                    ahead.contains(source[function.declarators[0].name].text) ||
                                    function.has(source, "constexpr");
            assign(function, is_unclear ? Runs::on_either : Runs::on_host);
        }
    }
    for (const Declaration& declaration : outline.qualified) {
        if (declaration.body != nowhere && !source[declaration.body].is_system) {
            const bool is_for_device = declaration.side(source) >= Side::device ||
                                       runs_[declaration.body] == Runs::on_device;
            assign(declaration, is_for_device ? Runs::on_device : Runs::on_either);
        } else if (declaration.kind == Declaration::Kind::variable) {
            for (const Declarator& declarator : declaration.declarators) {
                runs_[declarator.name] = Runs::outside_functions;
            }
        }
    }
    for (Position at = 1; at < source.end(); ++at) {
        if (runs_[at] != Runs::outside_functions) {
            lines_[source.place(at)].push_back(at);
        }
        if (runs_[at] > Runs::unevaluated && source.is_word(at)) {
            words_.emplace(source[at].text, at);
        }
    }
}

void Sides::assign(const Declaration& function, Runs runs) {
    for (Position at = function.code(); at <= function.last; ++at) {
        runs_[at] = runs;
        const bool is_unevaluated =
            source_.is_any(at, {"sizeof", "decltype", "alignof", "static_assert", "noexcept"});
        if (is_unevaluated || source_.is(at, host_branch)) {
            const Position last = std::min(source_.skip_brackets(at + 1), function.last);
            while (at < last) {
                runs_[++at] = is_unevaluated ? Runs::unevaluated : Runs::outside_functions;
            }
        }
    }
}

void Sides::mark(Source& source, Guesses& guesses, bool relaxed_constexpr) const {
    const Names ahead = declared_ahead(source, outline_);
    const Names constant_arrays = arrays_in_constants(source, *this);
    Names for_device;
    for (const Declaration& declaration : outline_.qualified) {
        if (!declaration.declarators.empty() && !source[declaration.first].is_system) {
            for_device.insert(source[declaration.declarators.front().name].text);
        }
    }
    std::vector<Declaration> declarations = outline_.top_level;
    std::ranges::copy_if(
        outline_.qualified, std::back_inserter(declarations), [&](const Declaration& local) {
            return runs_[local.last] == Runs::on_device && local.has(source, "__constant__");
        });
    for (const Declaration& declaration : declarations) {
        if (!can_be_marked(source, declaration)) {
            continue;
        }
        const bool is_hosts = declaration.side(source) == Side::host;
        const std::optional<Entity> entity =
            is_hosts ? host_entity(source, declaration, constant_arrays, relaxed_constexpr)
                     : device_entity(source, declaration, relaxed_constexpr);
        std::string suspects;
        for (const auto& [at, is_array] : declaration.declarators) {
            const std::string_view name = source[at].text;
            const bool may_be_devices =
                ahead.contains(name) || (declaration.body == nowhere && for_device.contains(name));
            // Each use of a marked name costs a warning, so only those are marked that need it.
            if (entity && !(is_hosts && may_be_devices) &&
                looks_misused(source, *this, words_, name, *entity)) {
                suspects += fmt::format(" {} ", name);
            }
        }
        if (entity && !suspects.empty() && guesses.make(source, declaration.first)) {
            source.insert_before(place_for_mark(source, declaration.first),
                                 fmt::format("__attribute__((deprecated(\"{}{}{}\"))) ", mark_text,
                                             static_cast<char>(*entity), suspects));
        }
    }
}

std::vector<Position> Sides::uses_on(const std::string& place, std::string_view names,
                                     bool may_be_unnamed) const {
    const auto line = lines_.find(place);
    if (line == lines_.end()) {
        return {};
    }
    std::vector<Position> uses = line->second;
    std::erase_if(uses, [&](Position at) {
        return runs_[at] == Runs::unevaluated ||
               !mentions(names, fmt::format(" {} ", source_[at].text));
    });
    return uses.empty() && may_be_unnamed ? line->second : uses;
}

/// A line can hold code of both sides, so every token that the warning may mean must be wrong.
std::string Sides::error_in(const Message& warning) const {
    if (warning.text.ends_with("[-Wvla]")) {
        const auto uses = uses_on(warning.place, fmt::format(" {} ", warning.quoted(0)), true);
        const auto is_for_host = [&](Position at) { return runs_[at] == Runs::on_host; };
        return uses.empty() || std::ranges::any_of(uses, is_for_host)
                   ? ""
                   : "the length of an array in device code must be a constant. Use a constexpr "
                     "length, or an extern __shared__ array whose size the launch gives";
    }
    const std::size_t label = warning.text.find(mark_label);
    if (label == std::string::npos) {
        return "";
    }
    const std::string_view mark = std::string_view(warning.text).substr(label + mark_label.size());
    const auto entity = static_cast<Entity>(mark.front());
    const bool is_operator = mentions(mark, " operator ");
    // The variables of one declaration share their mark.
    const std::string_view quoted = warning.quoted(0);
    const std::string names = entity == Entity::host_variable && !mentions(quoted, "<")
                                  ? fmt::format(" {} ", quoted.substr(quoted.rfind(':') + 1))
                                  : std::string(mark);
    // A line may well read a constant that it also assigns to.
    const bool is_constant = entity == Entity::constant || entity == Entity::constant_array;
    std::string_view why;
    for (const Position at : uses_on(warning.place, names, is_operator)) {
        // An operator has no token of its own, and position 0 is one that means nothing.
        why = misuse(source_, is_operator ? nowhere : at, runs_[at], entity);
        if (why.empty() != is_constant) {
            break;
        }
    }
    return why.empty() ? "" : fmt::format("{}' {}", warning.text.substr(0, label), why);
}

std::string Sides::take_errors(std::vector<Message>& messages) const {
    std::string errors;
    std::vector<Message> kept;
    std::string context;  // g++ gives it only where it changes.
    for (Message& message : messages) {
        context = message.context.empty() ? context : message.context;
        if (!message.text.ends_with("[-Wvla]") &&
            !message.text.ends_with("[-Wdeprecated-declarations]")) {
            message.context = std::exchange(context, "");
            kept.push_back(std::move(message));
        } else if (const std::string why = error_in(message); !why.empty()) {
            const std::string error = fmt::format("{}: error: {}\n", message.place, why);
            errors += mentions(errors, error) ? "" : error;
        }
    }
    messages = std::move(kept);
    return errors;
}

}  // namespace strand::sim
