// Variables in the device's memories.

#include <fmt/format.h>

#include <algorithm>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/compiler/rewriter.hpp"

namespace strand::sim {
namespace {

/// Makes a call where the variable is declared: each time in a function, else at start-up.
std::string as_statement(const std::string& call, Position name, bool in_function) {
    return in_function
               ? fmt::format(" {};", call)
               : fmt::format(" [[maybe_unused]] static const bool strand_declared_{} = ({}, true);",
                             name, call);
}

/// The `{` of the innermost block or namespace around a token; `nowhere` at file scope.
Position scope_around(const Source& source, Position at) {
    for (--at; at != nowhere && !source.is(at, "{"); --at) {
        at = source[at].partner == nowhere ? at : std::min(at, source[at].partner);
    }
    return at;
}

/// An `extern __shared__` array can be declared again, and the reference that it becomes cannot.
bool is_declared_again(const Translation& unit, const Declaration& variable, Position name) {
    const Source& source = unit.source;
    return std::ranges::any_of(unit.outline.qualified, [&](const Declaration& earlier) {
        return earlier.first < variable.first && earlier.has(source, "__shared__") &&
               std::ranges::any_of(
                   earlier.declarators,
                   [&](const Declarator& one) { return source.is(one.name, source[name].text); }) &&
               scope_around(source, earlier.first) == scope_around(source, variable.first);
    });
}

/// Gives `decltype(name)` the declared type, from `at` on. Other things may have that name too, but
/// only a shared variable has become an rvalue reference.
void restore_declared_type(Source& source, Position at, std::string_view name) {
    for (; at < source.end(); ++at) {
        const Position close = source.is(at, "decltype") ? source[at + 1].partner : nowhere;
        if (close != nowhere && source.is(close - 1, name) &&
            source.is_any(close - 2, {"(", "::"})) {
            source.replace(at, "::strand::sim::Declared<decltype");
            source.replace(close, ")> ");
        }
    }
}

/// For an unchecked program, in which each host thread runs blocks of its own.
std::string thread_local_shared(const Source& source, Position name, const std::string& type,
                                bool is_extern) {
    if (is_extern) {
        return fmt::format(
            " [[maybe_unused]] static thread_local {0}&& {1} = static_cast<{0}&&>("
            "*reinterpret_cast<{0}*>(::strand::sim::own_dynamic_shared()));",
            type, source[name].text);
    }
    return fmt::format(
        " alignas(128) static thread_local {0} {1}; [[maybe_unused]] static const bool "
        "strand_declared_{2} = ::strand::sim::declare_own_shared("
        "__builtin_addressof({1}), sizeof({1}));",
        type, source[name].text, name);
}

/// The declaration becomes a typedef, and each name a reference to that type.
void rewrite_shared(Translation& unit, const Declaration& variable, bool in_function) {
    Source& source = unit.source;
    for (Position at = variable.first; at < variable.last; at = source.skip_brackets(at) + 1) {
        if (source.is_any(at, {"static", "extern"})) {
            source.erase(at, at);
        } else if (source.is_any(at, {"alignas", "__attribute__"}) &&
                   !source.is_any(at - 1, {"struct", "union", "class"})) {
            source.erase(at, source.skip_brackets(at + 1));
        } else if (source.is(at, "[") && source.is(at + 1, "[")) {
            source.erase(at, source.skip_brackets(at));
        }
    }
    source.replace(variable.find(source, "__shared__"), "typedef");
    for (const auto& [name, is_array] : variable.declarators) {
        const std::string type = fmt::format("strand_type_{}", name);
        std::string storage = "::strand::sim::dynamic_shared";
        std::string added;
        source.replace(name, type);
        if (!variable.has(source, "extern")) {
            storage = fmt::format("strand_storage_{}.bytes", name);
            added =
                fmt::format(" static ::strand::sim::SharedStorage<{}> strand_storage_{};", type,
                            name) +
                as_statement(fmt::format("::strand::sim::declare_shared({}, sizeof({}), \"`{}`\")",
                                         storage, type, source[name].text),
                             name, in_function);
        } else if (is_declared_again(unit, variable, name)) {
            continue;
        }
        source.insert_after(
            variable.last,
            unit.is_unchecked
                ? thread_local_shared(source, name, type, variable.has(source, "extern"))
                : added +
                      fmt::format(" [[maybe_unused]] static {0}&& {1} = static_cast<{0}&&>("
                                  "*reinterpret_cast<{0}*>({2} + ::strand::sim::shared_red_zone));",
                                  type, source[name].text, storage));
        restore_declared_type(source, variable.last, source[name].text);
    }
}

std::string declaring_call(const Source& source, const Declaration& variable,
                           std::string_view name) {
    return fmt::format("::strand::sim::declare_variable({0}, ::strand::sim::Space::{1}, \"`{0}`\")",
                       name,
                       variable.has(source, "__managed__")    ? "managed"
                       : variable.has(source, "__constant__") ? "constant"
                                                              : "global");
}

/// Each instance is made known by the instance of a second template, which its alignment names.
void rewrite_variable_template(Source& source, const Declaration& variable, Position open) {
    const Position name = variable.declarators.front().name;
    const std::string head = source.spelling(open - 1, variable.first - 1);
    std::string arguments;
    bool is_plain = !source.is(name + 1, "<") && !mentions(head, "=");
    for (const Parameter& parameter : read_parameters(source, open, variable.first - 1)) {
        is_plain &= parameter.name != nowhere;
        arguments += fmt::format("{}{}{}", arguments.empty() ? "" : ", ",
                                 source[parameter.name].text, parameter.is_pack ? "..." : "");
    }
    if (!is_plain) {
        throw Unsupported(source.place(name),
                          "a template of device variables that is specialised, or has default or "
                          "unnamed parameters",
                          "one variable for each type");
    }
    const std::string function = fmt::format("strand_declare_{}", name);
    const std::string instance = fmt::format("{}<{}>", source[name].text, arguments);
    source.insert_before(open - 1, fmt::format("{} static void {}(); ", head, function));
    source.insert_before(
        variable.first, fmt::format("alignas(::strand::sim::VariableInstance<&{}<{}>>::alignment) ",
                                    function, arguments));
    source.insert_after(variable.last, fmt::format(" {} static void {}() {{ {}; }}", head, function,
                                                   declaring_call(source, variable, instance)));
}

/// Whether it is a number, or an array of them, that has an initializer. Only for these is nvcc's
/// demand for a constant the same as C++'s.
bool must_be_constant(const Source& source, const Declaration& variable) {
    return variable.has_initializer && !variable.is_constant(source) &&
           !variable.has(source, "constinit") && !variable.has(source, "auto") &&
           variable.declarators.size() == 1 &&
           source.is_type_keyword(variable.declarators.front().name - 1);
}

void rewrite_global(Source& source, const Declaration& variable, bool in_function) {
    // As on a GPU. The gaps also keep a small overrun out of the next variable.
    std::string prefix = "__attribute__((aligned(256))) ";
    prefix += in_function && !variable.has(source, "static") ? "static " : "";
    prefix += must_be_constant(source, variable) ? "constinit " : "";
    source.insert_before(variable.specifiers.front(), prefix);
    for (const auto& [name, is_array] : variable.declarators) {
        Position first = name;
        while (source.is(first - 1, "::") && source.is_word(first - 2)) {
            first -= 2;
        }
        source.insert_after(
            variable.last,
            as_statement(declaring_call(source, variable, source.spelling(first, name)), name,
                         in_function));
    }
}

}  // namespace

void rewrite_variable(Translation& unit, const Declaration& variable, bool in_function) {
    Source& source = unit.source;
    const Position angle =
        source.is(variable.first - 1, ">") ? opening_angle(source, variable.first - 1) : nowhere;
    const bool is_template = angle != nowhere && source.is(angle - 1, "template");
    if (variable.is_member || (variable.may_be_variable && (is_template || in_function))) {
        return;  // nvcc ignores the qualifier of a member.
    }
    if (variable.has(source, "__shared__")) {
        rewrite_shared(unit, variable, in_function);
    } else if (variable.has(source, "extern") && !variable.has_initializer) {
        return;
    } else if (is_template) {
        rewrite_variable_template(source, variable, angle);
    } else if (!variable.may_be_variable) {
        rewrite_global(source, variable, in_function);
    } else if (variable.side(source) == Side::device && unit.guesses.make(source, variable.last)) {
        // declare_variable() does nothing for a function, and does not compile for an overloaded
        // one.
        rewrite_global(source, variable, false);
    }
}

void rewrite_static_variables(Translation& unit, const Declaration& function) {
    Source& source = unit.source;
    for (Position at = function.body; at < function.last; ++at) {
        if (source.is(at, host_branch)) {
            at = source.skip_brackets(at + 1);
        } else if (source.is(at, "static") && source.is_any(at - 1, {";", "{", "}"})) {
            const Declaration variable = read_declaration(source, at);
            if ((variable.kind == Declaration::Kind::variable || variable.may_be_variable) &&
                variable.side(source) == Side::host && !variable.is_constant(source)) {
                rewrite_global(source, variable, true);
            }
        }
    }
}

}  // namespace strand::sim
