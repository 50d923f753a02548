// What nvcc refuses and g++ would not, where a word is enough to tell.

#include <fmt/format.h>

#include <algorithm>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/compiler/rewriter.hpp"

namespace strand::sim {
namespace {

// In these lists a `*` stands for any text.

constexpr std::string_view host_c_functions =
    "rand srand random ?rand48 rand_r exit abort fprintf sprintf snprintf puts fputs putchar fputc "
    "fflush scanf sscanf fopen fread fwrite perror strlen strcmp strncmp strcpy strncpy strcat "
    "strchr strrchr strstr memcmp memmove memchr atoi atol atof strtol strtod qsort bsearch calloc "
    "realloc toupper tolower isdigit isalpha isalnum isspace isupper islower time gettimeofday "
    "sleep usleep getenv omp_get_*";

constexpr std::string_view host_std_names =
    "vector string map set multimap multiset unordered_* deque list queue stack priority_queue "
    "cout cerr endl to_string stable_sort mt19937* uniform_*_distribution make_unique make_shared "
    "mutex thread function *stream";

/// These are `constexpr`, which is enough for nvcc only with --expt-relaxed-constexpr.
constexpr std::string_view constexpr_std_functions =
    "min max minmax clamp swap exchange sort find find_if count count_if copy copy_n fill fill_n "
    "reverse accumulate iota equal lower_bound upper_bound binary_search min_element max_element "
    "make_pair make_tuple tie get gcd lcm popcount countl_zero countr_zero bit_width bit_ceil "
    "rotl rotr bit_cast size begin end";

constexpr std::string_view device_functions =
    "__syncthreads* __syncwarp __threadfence* __activemask __*_sync __popc* __clz* __ffs* __brev* "
    "__byte_perm __funnelshift_* __ldg __mul24 __umul24 __mulhi __umulhi __*mul64hi __expf __logf "
    "__log2f __powf __sinf __cosf __fdividef __saturatef __[fd]add_r? __[fd]mul_r? __fmaf_r? "
    "__float_as_* __*int_as_float __trap __nanosleep clock64 atomicAdd atomicSub atomicExch "
    "atomicMin atomicMax atomicInc atomicDec atomicCAS atomicAnd atomicOr atomicXor";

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

/// Whether a library's function from `list` is called here.
bool calls(const Translation& unit, Position at, std::string_view list) {
    const Source& source = unit.source;
    return source.is(at + 1, "(") && !source.is_any(at - 1, {".", "->", "::"}) &&
           matches(source[at].text, list) && !is_users_name(source, unit.outline, source[at].text);
}

// Each of these says what is wrong, or returns nothing.

std::string fault_in_device_code(const Translation& unit, Position at) {
    const Source& source = unit.source;
    const std::string_view name = source[at].text;
    const bool is_std =
        source.is(at - 1, "::") && source.is(at - 2, "std") && !source.is(at - 3, "::");
    if (source.is_any(at, {"throw", "try"})) {
        return "device code cannot use exceptions";
    }
    if (source.is_any(at, {"dynamic_cast", "typeid", "thread_local"})) {
        return fmt::format("device code cannot use {}", name);
    }
    if (is_std ? source.is(at + 1, "(") && matches(name, host_c_functions)
               : calls(unit, at, host_c_functions)) {
        return fmt::format("'{}' is a host function, which device code cannot call", name);
    }
    if (!is_std) {
        return "";
    }
    if (matches(name, host_std_names)) {
        return fmt::format("'std::{}' is for host code only", name);
    }
    const Position closing = source.is(at + 1, "<") ? source.skip_angles(at + 1) : at;
    const bool is_constexpr_call =
        name == "numeric_limits"
            ? source.is(closing + 1, "::") && source.is(closing + 3, "(")
            : source.is(closing + 1, "(") && matches(name, constexpr_std_functions);
    if (is_constexpr_call && !unit.relaxed_constexpr) {
        return fmt::format(
            "'std::{0}' is a host function, which device code cannot call. Use CUDA's "
            "own (min, max, cuda::std::{0}), or a constant made outside the function",
            name);
    }
    return "";
}

std::string fault_in_host_code(const Translation& unit, Position at) {
    return calls(unit, at, device_functions)
               ? fmt::format("'{}' is a __device__ function, which host code cannot call",
                             unit.source[at].text)
               : "";
}

std::string fault_in_kernel(const Source& source, const Declaration& kernel) {
    const auto has = [&](std::string_view word) { return kernel.has(source, word); };
    const Position close = source[kernel.parameters].partner;
    if (has("__host__") || has("__device__")) {
        return "a kernel is __global__ alone, without __host__ or __device__";
    }
    if (has("*") || std::ranges::any_of(kernel.specifiers, [&](Position at) {
            return source.is_type_keyword(at) && !source.is_any(at, {"void", "auto"});
        })) {
        return "a kernel must return void. Write its results to memory that a parameter points to";
    }
    if (has("constexpr")) {
        return "a kernel cannot be constexpr";
    }
    if (kernel.is_member && !has("friend")) {
        return "a kernel cannot be a member of a class. Define it outside, and pass the object";
    }
    return source.is(close - 1, "...") && source.is_any(close - 2, {",", "("})
               ? "a kernel cannot take a variable number of arguments. Use a template"
               : "";
}

/// Whether `name` is declared just once, as a constant of the host's outside all functions.
bool is_host_constant(const Translation& unit, std::string_view name) {
    const Source& source = unit.source;
    int declarations = 0;
    for (Position at = 1; at < source.end(); ++at) {
        const bool is_declared = source.is_any(at + 1, {"=", "{"}) ||
                                 (source.is_word(at - 1) && !source.is(at - 1, "return"));
        declarations += !source[at].is_system && source.is(at, name) && is_declared ? 1 : 0;
    }
    return declarations == 1 &&
           std::ranges::any_of(unit.outline.top_level, [&](const Declaration& variable) {
               return variable.kind == Declaration::Kind::variable &&
                      variable.side(source) == Side::host && variable.is_constant(source) &&
                      source.is(variable.declarators.front().name, name);
           });
}

/// `std::min(tile, n)` takes references, and a constant of the host's has no address on the device.
/// nvcc minds only where it makes code and cannot work the result out, so this looks at a kernel
/// that is no template, and at calls that mention one of its parameters.
std::string fault_in_reference(const Translation& unit, const Declaration& kernel, Position call) {
    const Source& source = unit.source;
    if (!source.is_any(call, {"min", "max", "clamp"}) || !source.is(call - 2, "std") ||
        !source.is(call + 1, "(") || source.is(kernel.first - 1, ">")) {
        return "";
    }
    const auto parameters =
        read_parameters(source, kernel.parameters, source[kernel.parameters].partner);
    const Position close = source.skip_brackets(call + 1);
    bool varies = false;
    for (Position at = call + 2; at < close && !source.is(at, "sizeof"); ++at) {
        varies |= std::ranges::any_of(parameters, [&](const Parameter& parameter) {
            return source.is(parameter.name, source[at].text);
        });
    }
    for (Position at = call + 2; varies && at < close; at = source.skip_brackets(at) + 1) {
        if (source.is_word(at) && source.is_any(at - 1, {"(", ","}) &&
            source.is_any(at + 1, {",", ")"}) && is_host_constant(unit, source[at].text)) {
            return fmt::format(
                "std::{0} takes a reference to '{1}', a constant of the host's that has no address "
                "on the device. Use CUDA's own min() and max(), or pass a copy: +{1}",
                source[call].text, source[at].text);
        }
    }
    return "";
}

std::string fault_in_variable(const Translation& unit, const Declaration& variable) {
    const auto has = [&](std::string_view word) { return variable.has(unit.source, word); };
    const Runs runs = unit.sides[variable.first];
    if (int{has("__shared__")} + int{has("__constant__")} + int{has("__managed__")} > 1) {
        return "a variable can be only one of __shared__, __constant__ and __managed__";
    }
    if (has("thread_local")) {
        return "a variable of the device cannot be thread_local";
    }
    if (has("__managed__") && variable.is_constant(unit.source)) {
        return "a __managed__ variable cannot be const";
    }
    if (has("__shared__") && variable.has_initializer) {
        return "a __shared__ variable cannot have an initializer. Let the threads write it, then "
               "call __syncthreads()";
    }
    if (runs == Runs::on_host && !has("extern") && !(has("__shared__") && has("static"))) {
        return "a variable of the device cannot be declared in a host function. Move it into the "
               "kernel, or out of all functions";
    }
    const bool is_automatic = runs == Runs::on_device && !has("static") && !has("extern") &&
                              !has("__shared__") && !has("__constant__");
    return is_automatic ? "a local variable cannot be __device__ unless it is static" : "";
}

}  // namespace

void enforce_rules(const Translation& unit) {
    const Source& source = unit.source;
    std::string errors;
    const auto add = [&](Position at, const std::string& fault) {
        errors += fault.empty() ? "" : fmt::format("{}: error: {}\n", source.place(at), fault);
    };
    for (const Declaration& declaration : unit.outline.qualified) {
        if (declaration.kind == Declaration::Kind::variable && !declaration.is_member) {
            add(declaration.first, fault_in_variable(unit, declaration));
        } else if (declaration.side(source) == Side::kernel) {
            add(declaration.first, fault_in_kernel(source, declaration));
            for (Position at = declaration.body; at != nowhere && at < declaration.last; ++at) {
                add(at, fault_in_reference(unit, declaration, at));
            }
        }
    }
    for (Position at = 1; at < source.end(); ++at) {
        if (source.is_word(at) && unit.sides[at] == Runs::on_device) {
            add(at, fault_in_device_code(unit, at));
        } else if (source.is_word(at) && unit.sides[at] == Runs::on_host) {
            add(at, fault_in_host_code(unit, at));
        }
    }
    if (!errors.empty()) {
        throw CompileError(errors);
    }
}

}  // namespace strand::sim
