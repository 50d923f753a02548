#include "grader/sim/compiler/rewriter.hpp"

#include <fmt/format.h>

#include <utility>

#include "grader/sim/compiler/refusal.hpp"

namespace strand::sim {
namespace {

bool is_name(const Source& source, Position at) {
    return source.is_word(at) && !source.is_any(at, {"return", "else", "do", "if", "for", "while",
                                                     "switch", "constexpr"});
}

/// The `<` that the `>` here closes.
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

void rewrite_kernel(Source& source, const Declaration& kernel) {
    const Position bounds = kernel.find(source, "__launch_bounds__");
    const std::string max_threads =
        bounds == nowhere ? "(1024)"
                          : source.spelling(bounds + 1, source.skip_brackets(bounds + 1));
    // A launch finds the kernel's attributes, and its caller's line, by the kernel's own frame.
    source.replace(kernel.find(source, "__global__"), "__attribute__((noipa))");
    source.replace(kernel.body,
                   "{ static constexpr const char *strand_name = __func__, "
                   "*strand_signature = __PRETTY_FUNCTION__; "
                   "::strand::sim::launch_kernel(strand_name, strand_signature, "
                   "::strand::sim::launch_bound_of" +
                       max_threads + ", [=]() mutable -> void {");
    source.replace(kernel.last, "::strand::sim::reach_end_of_kernel(); }); }");
    for (Position at = kernel.body; at < kernel.last; ++at) {
        if (source.is_any(at, {"__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"})) {
            source.replace(
                at, source.is(at, "__PRETTY_FUNCTION__") ? "strand_signature" : "strand_name");
        }
    }
}

/// Makes a call where the variable is declared: each time in a function, else at start-up.
std::string as_statement(const std::string& call, Position name, bool in_function) {
    return in_function
               ? fmt::format(" {};", call)
               : fmt::format(" [[maybe_unused]] static const bool strand_declared_{} = ({}, true);",
                             name, call);
}

/// The declaration becomes a typedef, and each name a reference to that type.
void rewrite_shared(Source& source, const Declaration& variable, bool in_function) {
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
    if (variable.has_initializer) {
        throw CompileError(source.place(variable.first) +
                           ": error: a __shared__ variable cannot have an initializer. Let the "
                           "threads write it, then call __syncthreads().\n");
    }
    source.replace(variable.find(source, "__shared__"), "typedef");
    for (const auto& [name, is_array] : variable.declarators) {
        const std::string type = fmt::format("strand_type_{}", name);
        std::string storage = "::strand::sim::dynamic_shared";
        std::string added;
        if (!variable.has(source, "extern")) {
            storage = fmt::format("strand_storage_{}.bytes", name);
            added =
                fmt::format(" static ::strand::sim::SharedStorage<{}> strand_storage_{};", type,
                            name) +
                as_statement(fmt::format("::strand::sim::declare_shared({}, sizeof({}), \"`{}`\")",
                                         storage, type, source[name].text),
                             name, in_function);
        }
        source.replace(name, type);
        source.insert_after(
            variable.last,
            added + fmt::format(" [[maybe_unused]] static {0}& {1} = "
                                "*reinterpret_cast<{0}*>({2} + ::strand::sim::shared_red_zone);",
                                type, source[name].text, storage));
    }
}

void rewrite_variable(Source& source, const Declaration& variable, bool in_function) {
    if (variable.has(source, "extern") && !variable.has_initializer) {
        return;
    }
    if (source.is(variable.first - 1, ">") &&
        source.is(opening_angle(source, variable.first - 1) - 1, "template")) {
        throw Unsupported(source.place(variable.first), "templates of device variables");
    }
    const char* space = variable.has(source, "__managed__")    ? "managed"
                        : variable.has(source, "__constant__") ? "constant"
                                                               : "global";
    // As on a GPU. The gaps also keep a small overrun out of the next variable.
    source.insert_before(variable.specifiers.front(), "__attribute__((aligned(256))) ");
    for (const auto& [name, is_array] : variable.declarators) {
        source.insert_after(
            variable.last,
            as_statement(fmt::format("::strand::sim::declare_variable(__builtin_addressof({0}), "
                                     "sizeof({0}), ::strand::sim::Space::{1}, \"`{0}`\")",
                                     source[name].text, space),
                         name, in_function));
    }
}

/// A `static` variable in device code is a device variable without saying so.
void rewrite_static_variables(Source& source, const Declaration& function) {
    for (Position at = function.body; at < function.last; ++at) {
        if (source.is(at, host_branch)) {
            at = source.skip_brackets(at + 1);
        } else if (source.is(at, "static") && source.is_any(at - 1, {";", "{", "}"})) {
            const Declaration variable = read_declaration(source, at);
            if (variable.kind == Declaration::Kind::variable &&
                variable.side(source) == Side::host && !variable.has(source, "const") &&
                !variable.has(source, "constexpr")) {
                rewrite_variable(source, variable, true);
            }
        }
    }
}

}  // namespace

std::string rewrite(std::string preprocessed, bool relaxed_constexpr) {
    Source source(std::move(preprocessed));
    const Outline outline(source);
    rewrite_tokens(source);
    Position device_code_end = nowhere;
    for (const Declaration& declaration : outline.qualified) {
        const bool in_function = declaration.first < device_code_end;
        if (declaration.kind == Declaration::Kind::variable) {
            (declaration.has(source, "__shared__") ? rewrite_shared : rewrite_variable)(
                source, declaration, in_function);
        } else if (declaration.has(source, "__shared__") && declaration.class_body != nowhere) {
            throw Unsupported(source.place(declaration.first), "a __shared__ union without a name");
        } else if (declaration.body != nowhere && !in_function) {
            device_code_end = declaration.last;
            if (declaration.side(source) == Side::kernel) {
                rewrite_kernel(source, declaration);
            }
            if (!source[declaration.body].is_system) {
                rewrite_statements(source, declaration.body);
                rewrite_static_variables(source, declaration);
            }
        }
    }
    forbid_host_uses(source, outline, relaxed_constexpr);
    return source.edited();
}

}  // namespace strand::sim
