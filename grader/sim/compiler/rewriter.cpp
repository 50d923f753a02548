#include "grader/sim/compiler/rewriter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

bool is_name(const Source& source, Position at) {
    return source.is_word(at) && !source.is_any(at, {"return", "else", "do", "if", "for", "while",
                                                     "switch", "constexpr"});
}

/// Where the expression begins that names a kernel and ends just before `end`.
Position start_of_kernel_name(const Source& source, Position end) {
    Position at = end;
    for (bool goes_on = true; goes_on && at > 1;) {
        if (source.is(at - 1, ">")) {
            at = opening_angle(source, at - 1);
        } else if (source.is_any(at - 1, {")", "]"})) {
            at = source[at - 1].partner;
            goes_on = is_name(source, at - 1) || source.is_any(at - 1, {">", "]"});
        } else if (is_name(source, at - 1)) {
            at -= source.is(at - 2, "template") ? 2 : 1;
            const bool is_scoped = source.is(at - 1, "::");
            goes_on = source.is_any(at - 1, {".", "->"}) ||
                      (is_scoped && (is_name(source, at - 2) || source.is(at - 2, ">")));
            at -= goes_on || is_scoped ? 1 : 0;
        } else {
            break;
        }
    }
    return at;
}

void rewrite_launch(Source& source, Position open) {
    const auto closes_at = [&](Position at) {
        return source.is(at, ">") && source.is(at + 1, ">") && source.is(at + 2, ">") &&
               source.is(at + 3, "(");
    };
    Position close = open + 2;
    while (close < source.end() && !source.is(close, ";") && !closes_at(close)) {
        close = source.skip_brackets(close) + 1;
    }
    const Position name = start_of_kernel_name(source, open);
    if (!closes_at(close) || source[close + 3].partner == nowhere || name == open ||
        name == nowhere) {
        throw CompileError(
            source.place(open) +
            ": error: a launch must look like kernel<<<blocks, threads>>>(arguments)\n");
    }
    source.erase(name, open + 1);
    source.replace(open, "(::strand::sim::configure(");
    source.erase(close, close + 2);
    source.replace(close, "), " + source.spelling(name, open - 1));
    source.insert_after(source[close + 3].partner, ")");
}

/// cudaLaunchKernel((void*)kernel, ...) keeps the type of its kernel.
void remove_kernel_cast(Source& source, Position argument) {
    const bool is_c_cast = source.is(argument, "(");
    if (!is_c_cast && !source.is(argument, "reinterpret_cast")) {
        return;
    }
    const Position last =
        is_c_cast ? source.skip_brackets(argument) : source.skip_angles(argument + 1);
    if (source.is(last - 1, "*") && source.is_any(last - 2, {"void", "const"})) {
        source.erase(argument, last);
    }
}

void rewrite_tokens(Source& source) {
    for (Position at = 1; at < source.end(); ++at) {
        if (source[at].text.starts_with("__")) {
            // `__noinline__` can be no macro, since the standard library has it as an attribute.
            const bool is_qualifier =
                source.is(at, "__noinline__")
                    ? !source.is_any(at - 1, {"(", ",", "::"})
                    : source.is_any(at, {"__host__", "__device__", "__global__", "__shared__",
                                         "__constant__", "__managed__", host_branch});
            if (is_qualifier) {
                source.erase(at, at);
            } else if (source.is(at, "__launch_bounds__") && source.is(at + 1, "(")) {
                source.erase(at, source.skip_brackets(at + 1));
            }
        } else if (source.is(at, "<<") && source.is(at + 1, "<") &&
                   !source.is(at - 1, "operator")) {
            rewrite_launch(source, at);
        } else if (source.is_any(at, {"cudaLaunchKernel", "cudaLaunchCooperativeKernel"}) &&
                   source.is(at + 1, "(")) {
            remove_kernel_cast(source, at + 2);
        }
    }
}

/// A kernel's closure names each parameter that it takes, so that a forgotten one is an error. A
/// reference must be captured as one, and g++ checks that what looks like one is one.
struct Captures {
    std::string list;
    std::string checks;
};

Captures captures_of(Translation& unit, const Declaration& kernel) {
    const Source& source = unit.source;
    Captures captures;
    for (const auto& [at, is_pack, has_ampersand] :
         read_parameters(source, kernel.parameters, source[kernel.parameters].partner)) {
        const std::string_view name = source[at].text;
        Position use = kernel.body;
        while (use < kernel.last && !source.is(use, name)) {
            ++use;
        }
        if (use == kernel.last) {
            continue;
        }
        const std::string telltale = fmt::format("strand-parameter-{}.", at);
        const bool stands = unit.guesses.make(at, telltale);
        const bool is_reference = has_ampersand == stands;
        const char* const dots = is_pack ? "..." : "";
        captures.list += fmt::format("{}{}{}{}", captures.list.empty() ? "" : ", ",
                                     is_reference ? "&" : "", name, dots);
        captures.checks += fmt::format(
            "static_assert(::strand::sim::are_references<{0}, decltype({1}){2}>, \"{3}\"); "
            "static_assert(::strand::sim::are_passable<decltype({1}){2}>, "
            "\"a kernel's parameter cannot be an rvalue reference\"); ",
            is_reference, name, dots,
            stands ? telltale
                   : "the simulator does not support a kernel's parameter that is a reference in "
                     "only some instances of its template. Instead, use a pointer");
    }
    return captures;
}

void rewrite_kernel(Translation& unit, const Declaration& kernel) {
    Source& source = unit.source;
    const Position bounds = kernel.find(source, "__launch_bounds__");
    const std::string max_threads =
        bounds == nowhere ? "(1024)"
                          : source.spelling(bounds + 1, source.skip_brackets(bounds + 1));
    // A launch finds the kernel's attributes, and its caller's line, by the kernel's own frame.
    source.replace(kernel.find(source, "__global__"), "__attribute__((noipa))");
    const auto [list, checks] = captures_of(unit, kernel);
    source.replace(kernel.body,
                   fmt::format("{{ {}static constexpr const char *strand_name = __func__, "
                               "*strand_signature = __PRETTY_FUNCTION__; "
                               "return ::strand::sim::launch_kernel(strand_name, strand_signature, "
                               "::strand::sim::launch_bound_of{}, [{}]() mutable -> void {{",
                               checks, max_threads, list));
    source.replace(kernel.last, "::strand::sim::reach_end_of_kernel(); }); }");
    for (Position at = kernel.body; at < kernel.last; ++at) {
        if (source.is_any(at, {"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"})) {
            source.replace(
                at, source.is(at, "__PRETTY_FUNCTION__") ? "strand_signature" : "strand_name");
        }
    }
}

/// The `{` of the lambda that begins here, if one does.
Position body_of_lambda(const Source& source, Position at) {
    if (!source.is(at, "[") || source.is(at + 1, "[") ||
        !source.is_any(at - 1, {"=", "(", ",", "return"})) {
        return nowhere;
    }
    while (at < source.end() && !source.is_any(at, {"{", ";", ")"})) {
        at = source.skip_brackets(at) + 1;
    }
    return source.is(at, "{") ? at : nowhere;
}

void guard_host_functors(Translation& unit, const Declaration& function) {
    Source& source = unit.source;
    const auto guard = [&](Position body) {
        if (body != nowhere && unit.sides[body] == Runs::on_host &&
            unit.guesses.make(source, body)) {
            source.insert_after(body, " ::strand::sim::enter_host_functor(); ");
        }
    };
    if (!function.declarators.empty() && source.is(function.declarators[0].name, "operator") &&
        source.is(function.declarators[0].name + 1, "(")) {
        guard(function.body);
    }
    for (Position at = function.body; at < function.last; ++at) {
        guard(body_of_lambda(source, at));
    }
}

/// Whether device code does anything that depends on which lanes are in the same iteration.
bool matches_lanes(const Translation& unit) {
    return std::ranges::any_of(unit.outline.qualified, [&](const Declaration& function) {
        if (function.body == nowhere || unit.source[function.body].is_system) {
            return false;
        }
        const std::string code = unit.source.spelling(function.first, function.last);
        return mentions(code, "activemask") || mentions(code, "coalesced_threads") ||
               mentions(code, "printf");
    });
}

}  // namespace

std::string rewrite(Translation& unit) {
    enforce_rules(unit);
    Source& source = unit.source;
    unit.has_quick_loops = !unit.is_profiled && !matches_lanes(unit);
    rewrite_tokens(source);
    Position device_code_end = nowhere;
    for (const Declaration& declaration : unit.outline.qualified) {
        const bool in_function = declaration.first < device_code_end;
        if (declaration.kind == Declaration::Kind::variable || declaration.may_be_variable) {
            rewrite_variable(unit, declaration, in_function);
        } else if (declaration.has(source, "__shared__") && declaration.class_body != nowhere) {
            throw Unsupported(source.place(declaration.first), "a __shared__ union without a name",
                              "one with a name");
        } else if (declaration.body != nowhere && !in_function) {
            device_code_end = declaration.last;
            if (declaration.side(source) == Side::kernel) {
                rewrite_kernel(unit, declaration);
            }
            if (!source[declaration.body].is_system) {
                rewrite_statements(unit, declaration);
                rewrite_static_variables(unit, declaration);
            }
        }
    }
    for (const Declaration& function : unit.outline.top_level) {
        if (function.body != nowhere) {
            guard_host_functors(unit, function);
        }
    }
    unit.sides.mark(source, unit.guesses, unit.relaxed_constexpr);
    // As under nvcc, the program cannot use `warpSize` as a constant. The optimiser can.
    return source.take_edited() + "\ninline const int warpSize = 32;\n";
}

}  // namespace strand::sim
