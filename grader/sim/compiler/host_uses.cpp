// Device code that uses what only the host has. It would run here, and nvcc would refuse it.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/compiler/rewriter.hpp"

namespace strand::sim {
namespace {

using Names = std::set<std::string_view>;

/// Whether `name` is among the words of `list`, which starts and ends with a space.
bool is_listed(std::string_view name, std::string_view list) {
    return list.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

constexpr std::string_view host_c_functions =
    " rand srand random drand48 exit abort fprintf sprintf snprintf puts putchar fflush scanf fopen"
    " strlen strcmp strncmp strcpy strncpy strcat strchr strstr memcmp memmove memchr atoi atof"
    " strtol qsort bsearch calloc realloc toupper tolower isdigit isalpha time ";

constexpr std::string_view host_std_names =
    " vector string map set unordered_map unordered_set deque list queue stack priority_queue"
    " cout cerr endl to_string stable_sort mt19937 make_unique make_shared mutex thread ";

/// These are `constexpr`, which is enough for nvcc only with --expt-relaxed-constexpr.
constexpr std::string_view constexpr_std_functions =
    " min max minmax clamp swap exchange sort find find_if count count_if copy copy_n fill fill_n"
    " reverse accumulate iota equal lower_bound upper_bound binary_search min_element max_element"
    " make_pair make_tuple tie get gcd lcm popcount countl_zero countr_zero bit_width bit_ceil"
    " rotl rotr bit_cast size begin end ";

/// The functions that only the device runs, and that are in no other.
std::vector<Declaration> device_functions(const Source& source, const Outline& outline) {
    std::vector<Declaration> found;
    for (const Declaration& function : outline.qualified) {
        if (function.body != nowhere && !source[function.body].is_system &&
            function.side(source) >= Side::device &&
            (found.empty() || function.first > found.back().last)) {
            found.push_back(function);
        }
    }
    return found;
}

bool opens_unevaluated(const Source& source, Position at) {
    return source.is_any(at, {"sizeof", "decltype", "alignof", "static_assert", "noexcept"});
}

/// Names that device code may mention although they are the host's, or that may mean a device
/// function too. Leaving them unmarked risks a miss, not a false alarm.
Names names_to_spare(const Source& source, const Outline& outline) {
    Names names{"main"};
    for (const Declaration& declaration : outline.qualified) {
        for (const Declarator& declarator : declaration.declarators) {
            if (declaration.body == nowhere && !source[declarator.name].is_system) {
                names.insert(source[declarator.name].text);
            }
        }
    }
    for (const Declaration& function : device_functions(source, outline)) {
        Position unevaluated_end = nowhere;
        for (Position at = function.body; at < function.last; ++at) {
            if (opens_unevaluated(source, at)) {
                unevaluated_end = std::max(unevaluated_end, source.skip_brackets(at + 1));
            } else if (at <= unevaluated_end && source.is_word(at)) {
                names.insert(source[at].text);
            }
        }
    }
    return names;
}

/// Constant arrays whose elements device code reads while compiling.
Names arrays_in_constants(const Source& source, const Outline& outline) {
    Names names;
    for (const Declaration& function : device_functions(source, outline)) {
        bool in_constant = false;
        for (Position at = function.body; at < function.last; ++at) {
            in_constant = !source.is(at, ";") &&
                          (in_constant || source.is_any(at, {"constexpr", "__shared__", "case"}));
            if (source.is(at + 1, "[") &&
                (in_constant || source[at + 2].kind == TokenKind::literal)) {
                names.insert(source[at].text);
            }
        }
    }
    return names;
}

/// Whether the variable itself is constant, and not just what it points to.
bool is_constant(const Source& source, const Declaration& variable) {
    bool constant = false;
    for (const Position at : variable.specifiers) {
        constant = source.is(at, "const") || (constant && !source.is(at, "*"));
    }
    return constant || variable.has(source, "constexpr");
}

/// Why device code cannot use a declaration of the host's; empty if it can, or if that is unclear.
std::string_view reason_to_forbid(const Source& source, const Declaration& declaration,
                                  const Names& constant_arrays, bool relaxed_constexpr) {
    const auto has = [&](std::string_view word) { return declaration.has(source, word); };
    if (has("typedef") || has("using") || has("template") || has("requires") || has("concept") ||
        has("namespace") || has("consteval") || has("friend") ||
        declaration.class_body != nowhere) {
        return "";
    }
    const auto [name, is_array] = declaration.declarators.front();
    if (declaration.kind == Declaration::Kind::variable) {
        const bool is_known_to_compiler =
            is_constant(source, declaration) && (!is_array || declaration.declarators.size() > 1 ||
                                                 constant_arrays.contains(source[name].text));
        return is_known_to_compiler || (declaration.is_member && !has("static"))
                   ? ""
                   : "is a host variable, which device code cannot use. Make it __device__ or "
                     "__constant__, or pass it as an argument";
    }
    // `const int n(m);` is no function, nor is a deduction guide or a static_assert.
    const bool is_unclear = declaration.body == nowhere &&
                            (declaration.has_initializer ||
                             (!declaration.is_member &&
                              (is_constant(source, declaration) || name == declaration.first)));
    if (is_unclear || source.is(name, "static_assert") || (has("constexpr") && relaxed_constexpr)) {
        return "";
    }
    return "is a host function, which device code cannot call. Mark it __device__, or __host__ "
           "__device__ to use it on both sides";
}

void mark_host_declarations(Source& source, const Outline& outline, bool relaxed_constexpr) {
    const Names spared = names_to_spare(source, outline);
    const Names constant_arrays = arrays_in_constants(source, outline);
    Names defined_for_device;
    for (const Declaration& declaration : outline.qualified) {
        if (!declaration.declarators.empty() && !source[declaration.first].is_system) {
            defined_for_device.insert(source[declaration.declarators.front().name].text);
        }
    }
    for (const Declaration& declaration : outline.top_level) {
        if (declaration.kind == Declaration::Kind::other || declaration.declarators.empty() ||
            declaration.side(source) != Side::host) {
            continue;
        }
        const auto is_spared = [&](const Declarator& declarator) {
            const std::string_view name = source[declarator.name].text;
            return spared.contains(name) ||
                   (declaration.body == nowhere && defined_for_device.contains(name));
        };
        const std::string_view reason =
            reason_to_forbid(source, declaration, constant_arrays, relaxed_constexpr);
        if (reason.empty() || std::ranges::any_of(declaration.declarators, is_spared)) {
            continue;
        }
        Position at = declaration.first;
        at += source.is(at, "extern") && source[at + 1].kind == TokenKind::literal ? 2 : 0;
        while (source.is_any(at, {"[", "alignas"})) {
            at = source.skip_brackets(source.is(at, "[") ? at : at + 1) + 1;
        }
        source.insert_before(
            at, fmt::format("__attribute__((deprecated(\"{}{}\"))) ", host_only, reason));
    }
}

/// Whether the user's own code has `name` anywhere but in a call: as a variable, say.
bool is_users_name(const Source& source, const Outline& outline, std::string_view name) {
    const auto declares = [&](const Declaration& declaration) {
        return std::ranges::any_of(declaration.declarators, [&](const Declarator& declarator) {
            return source.is(declarator.name, name);
        });
    };
    for (Position at = 1; at < source.end(); ++at) {
        const bool is_declared =
            source.is_word(at - 1) && !source.is_any(at - 1, {"return", "else"});
        if (!source[at].is_system && source.is(at, name) &&
            (is_declared || !source.is(at + 1, "("))) {
            return true;
        }
    }
    return std::ranges::any_of(outline.top_level, declares);
}

/// What is wrong with the library name here; empty if nothing is.
std::string library_misuse(const Source& source, const Outline& outline, Position at,
                           bool relaxed_constexpr) {
    const std::string_view name = source[at].text;
    const bool is_std =
        source.is(at - 1, "::") && source.is(at - 2, "std") && !source.is(at - 3, "::");
    const bool is_called = source.is(at + 1, "(");
    if (source.is_any(at, {"throw", "try"})) {
        return "device code cannot use exceptions";
    }
    if (is_called && is_listed(name, host_c_functions) &&
        (is_std ||
         (!source.is_any(at - 1, {".", "->", "::"}) && !is_users_name(source, outline, name)))) {
        return fmt::format("'{}' is a host function, which device code cannot call", name);
    }
    if (is_std && is_listed(name, host_std_names)) {
        return fmt::format("'std::{}' is for host code only", name);
    }
    const Position closing = source.is(at + 1, "<") ? source.skip_angles(at + 1) : at;
    const bool is_constexpr_call =
        name == "numeric_limits"
            ? source.is(closing + 1, "::") && source.is(closing + 3, "(")
            : source.is(closing + 1, "(") && is_listed(name, constexpr_std_functions);
    if (is_std && is_constexpr_call && !relaxed_constexpr) {
        return fmt::format(
            "'std::{0}' is a host function, which device code cannot call. Use CUDA's "
            "own (min, max, cuda::std::{0}), or a constant made outside the function",
            name);
    }
    return "";
}

}  // namespace

void forbid_host_uses(Source& source, const Outline& outline, bool relaxed_constexpr) {
    mark_host_declarations(source, outline, relaxed_constexpr);
    std::string errors;
    for (const Declaration& function : device_functions(source, outline)) {
        source.insert_after(function.body,
                            "\n#pragma GCC diagnostic push\n"
                            "#pragma GCC diagnostic warning \"-Wdeprecated-declarations\"" +
                                source.marker(function.body));
        source.insert_before(function.last,
                             "\n#pragma GCC diagnostic pop" + source.marker(function.last));
        for (Position at = function.body; at < function.last; ++at) {
            if (opens_unevaluated(source, at) || source.is(at, host_branch)) {
                at = source.skip_brackets(at + 1);
            } else if (source.is_word(at)) {
                const std::string misuse = library_misuse(source, outline, at, relaxed_constexpr);
                errors += misuse.empty() ? "" : source.place(at) + ": error: " + misuse + '\n';
            }
        }
    }
    if (!errors.empty()) {
        throw CompileError(errors);
    }
}

}  // namespace strand::sim
