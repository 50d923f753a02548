#include "grader/sim/compiler/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

constexpr auto npos = std::string_view::npos;

struct Family {
    std::string_view patterns;  ///< A header's name is in angle brackets.
    const char* instead;
};

constexpr Family missing_families[] = {
#include "grader/sim/compiler/missing_names.inc"
};

/// What is missing from these is more likely the simulator's gap than a slip of the pen.
constexpr std::string_view partial_scopes =
    "cub cub::* cuda cuda::* cooperative_groups cooperative_groups::* thrust::cuda* "
    "thrust::system* cudaDeviceProp";

/// The stand-ins that lack some overloads, and Thrust, which may be older than the toolkit's.
constexpr std::array partial_libraries = {"cub::",
                                          "cuda::",
                                          "cooperative_groups::",
                                          "thrust::",
                                          "'thrust'",
                                          "/cuda_sim/cub/",
                                          "/thrust/detail/",
                                          "/thrust/system/",
                                          "/thrust/iterator/",
                                          "/strand_sim/thrust/",
                                          "/cuda_sim/cuda/",
                                          "/cuda_sim/cooperative_groups",
                                          "strand::sim::Small"};

/// What errors say that may come from the rewriter's own edits.
constexpr std::array traces_of_rewriting = {"'strand_", "is not captured", "in capture of",
                                            "capture of non-variable",
                                            "cannot bind rvalue reference"};

/// The calls of the runtime API of which the simulator has every form.
constexpr std::string_view complete_calls =
    "cudaMalloc cudaMallocHost cudaMallocManaged cudaFree* cudaMemcpy cudaMemcpyAsync cudaMemset* "
    "cudaMemcpy*Symbol* cudaDeviceSynchronize cudaGet* cudaSetDevice cudaStreamSynchronize";

/// What the headers leave out for older cards, as g++ then quotes it, by the first card to have it.
constexpr std::pair<int, std::string_view> later_features[] = {
    {90, "atomicAdd(float[24]*"},
    {80,
     "__reduce_add_sync __reduce_min_sync __reduce_max_sync __reduce_and_sync __reduce_or_sync "
     "__reduce_xor_sync"},
    {70,
     "__match_any_sync __match_all_sync __nanosleep __grid_constant__ match_any match_all "
     "labeled_partition cuda::barrier atomicCAS(short?unsigned* atomicCAS(uint16_t*"},
    {61, "__dp4a __dp2a_lo __dp2a_hi"},
    {60, "atomicAdd(double* atomic*_block atomic*_system atomic atomic_ref"}};

const Family* family_of(std::string_view name) {
    const Family* const found = std::ranges::find_if(
        missing_families, [&](const Family& family) { return matches(name, family.patterns); });
    return found == std::end(missing_families) ? nullptr : found;
}

/// The name that an error is about. For a missing member that follows the class, and any alias of
/// that.
std::string_view subject_of(const Message& error) {
    const bool is_member = mentions(error.text, "has no member named");
    return error.quoted(!is_member ? 0 : mentions(error.text, "{aka") ? 2 : 1);
}

bool is_about_undeclared_name(const Message& error) {
    return std::ranges::any_of(std::array{"not declared", "not been declared", "does not name a",
                                          "there are no arguments to"},
                               [&](const char* words) { return mentions(error.text, words); });
}

/// What an error shows the simulator to lack; empty if it shows nothing of the kind.
std::string missing_feature(const Message& error) {
    constexpr std::string_view by_name = "the simulator does not support ";
    const std::string_view text = error.text;
    if (const std::size_t at = text.find(by_name); at != npos) {
        const std::string_view feature = text.substr(at + by_name.size());
        return std::string(feature.substr(0, feature.find('"')));
    }
    if (const std::size_t end = text.find(": No such file"); end != npos) {
        const std::string header = fmt::format("<{}>", text.substr(0, end));
        return family_of(header) != nullptr ? header : "";
    }
    std::string first(error.quoted(0));
    const std::string second(error.quoted(1));
    if (mentions(text, "has no member named") && matches(first, partial_scopes)) {
        return first.substr(0, first.find('<')) + "::" + std::string(subject_of(error));
    }
    if ((mentions(text, "is not a member of") || mentions(text, "' in namespace '")) &&
        (matches(second, partial_scopes) || (second == "thrust" && first.starts_with("cuda")))) {
        return second + "::" + first;
    }
    return is_about_undeclared_name(error) && family_of(first) != nullptr ? first : "";
}

/// The stand-ins for CUB are defined in a namespace that programs do not name.
std::string by_public_name(const std::string& feature) {
    constexpr std::string_view inner = "cub::detail::";
    return feature.starts_with(inner) ? "cub::" + feature.substr(inner.size()) : feature;
}

/// What `error` is about, if that may be a gap of the simulator's just as well as a mistake.
std::optional<std::string> suspected_gap(const Message& error) {
    const auto occurs_in = [](const std::string& text) {
        return [&text](const char* words) { return mentions(text, words); };
    };
    if (std::ranges::any_of(traces_of_rewriting, occurs_in(error.text))) {
        return "the ways to declare a kernel's parameters and the device's variables";
    }
    // In 'int f<T>(int)' and 'f(int&)' alike, the last word before any bracket.
    std::string_view name = error.quoted(0).substr(0, error.quoted(0).find_first_of("(<"));
    name.remove_prefix(name.rfind(' ') + 1);
    const bool is_call =
        mentions(error.text, "no matching function") || mentions(error.text, "too many arguments");
    if (is_call && matches(name, "cuda[A-Z]* __h* __*half* atomicCAS") &&
        !matches(name, complete_calls) && !mentions(error.text, "int*")) {
        return std::string(name);
    }
    // A name that lacks its namespace is a slip, though g++ then suggests the library's.
    const bool is_unqualified = is_about_undeclared_name(error) && !mentions(error.text, "::") &&
                                !mentions(error.text, "namespace");
    if (is_unqualified || std::ranges::none_of(partial_libraries, occurs_in(error.whole()))) {
        return std::nullopt;
    }
    return matches(name, "cub::* cuda::* cooperative_groups::* thrust::*")
               ? by_public_name(std::string(name))
               : "the library that is used here";
}

/// An error in our own words if g++'s is about something that only a later card has; else empty.
std::string too_new_for(int architecture, const Message& error) {
    const std::string_view name = subject_of(error);
    for (const auto& [least, names] : later_features) {
        if (architecture < least && matches(name, names)) {
            return fmt::format(
                "{}: error: '{}' needs a card of sm_{} or later, and this code is built for sm_{}. "
                "Do without it, or put it under `#if __CUDA_ARCH__ >= {}` with another way under "
                "`#else`.\n",
                error.place, name, least, architecture, 10 * least);
        }
    }
    return "";
}

bool shows_machine_failure(const Message& error) {
    return (error.place.empty() && (mentions(error.text, "signal terminated program") ||
                                    mentions(error.text, "cannot execute"))) ||
           mentions(error.text, "No space left on device") ||
           mentions('\n' + error.whole(), "\nvirtual memory exhausted");
}

/// g++ quotes a line as `   12 | code`, and points into it with `      | ^~~~`.
constexpr std::string_view quote_mark = " | ";

/// The user's lines as g++ saw them, by "FILE:LINE".
std::map<std::string, std::string_view> lines_of(const Source& source) {
    std::map<std::string, std::string_view> lines;
    for (Position at = 1; at < source.end(); ++at) {
        if (!source[at].is_system && !lines.contains(source.place(at))) {
            lines[source.place(at)] = source.line_around(at);
        }
    }
    return lines;
}

bool is_same_but_for_a_comment(std::string_view written, std::string_view compiled) {
    if (!written.starts_with(compiled)) {
        return false;
    }
    const std::string_view rest = trim(written.substr(compiled.size()));
    return rest.empty() || rest.starts_with("//");
}

}  // namespace

std::string fit_to_original(std::string_view output, const Source& compiled) {
    auto compiled_lines = lines_of(compiled);
    std::string kept;
    std::string includers;  // They stand before the message that they belong to.
    std::string file;
    bool is_caret_right = false;
    for (const std::string_view line : split(output, '\n')) {
        const std::string whole = std::string(line) + '\n';
        const std::size_t mark = line.find(quote_mark);
        const std::string_view margin = trim(line.substr(0, mark));
        if (line.starts_with("In file included from ") || trim(line).starts_with("from ")) {
            includers += whole;
        } else if (mark != npos && parse_number<int>(margin)) {
            is_caret_right =
                is_same_but_for_a_comment(line.substr(mark + quote_mark.size()),
                                          compiled_lines[fmt::format("{}:{}", file, margin)]);
            kept += mentions(file, own_headers) ? "" : whole;
        } else if (trim(line).starts_with('|')) {
            kept += is_caret_right ? whole : "";
        } else if (!line.ends_with(": In lambda function:")) {
            file = line.substr(0, line.find(':'));
            const std::size_t own = file.find(own_headers);
            kept += own == npos ? includers + whole : whole.substr(own + own_headers.size());
            includers.clear();
        }
    }
    return kept;
}

void blame(int status, const std::vector<Message>& messages, const std::string& shown,
           int architecture) {
    if (status > 1 || std::ranges::any_of(messages, shows_machine_failure)) {
        throw MachineError("the compiler failed:\n" + excerpt(shown));
    }
    std::string too_new;
    for (const Message& error : messages) {
        if (!error.is_error()) {
            continue;
        }
        too_new += too_new_for(architecture, error);
        if (const std::string feature = by_public_name(missing_feature(error));
            too_new.empty() && !feature.empty()) {
            const Family* const family =
                mentions(feature, "Instead") ? nullptr : family_of(feature);
            throw Unsupported(error.outermost_place(), feature,
                              family != nullptr ? family->instead : "");
        }
    }
    if (!too_new.empty()) {
        throw CompileError(too_new);
    }
    // Later errors may only follow from the first.
    const auto first = std::ranges::find_if(messages, &Message::is_error);
    const bool is_compilers = first != messages.end() && !first->place.empty();
    const std::optional<std::string> gap = is_compilers ? suspected_gap(*first) : std::nullopt;
    throw CompileError(gap ? shown + first->outermost_place() + gap_mark + *gap + '\n' : shown);
}

}  // namespace strand::sim
