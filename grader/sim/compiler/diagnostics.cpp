#include "grader/sim/compiler/diagnostics.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <optional>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/compiler/rewriter.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

constexpr auto npos = std::string_view::npos;

// In these lists a `*` stands for any text.
constexpr std::string_view missing_names =
#include "grader/sim/compiler/missing_names.inc"
    ;

constexpr std::string_view missing_headers =
    "cub/* cuda/* cooperative_groups* thrust/system/cuda/* thrust/async/* nv/* nvtx3/* crt/* "
    "cuda_* cudaGL* cudaEGL* cudaProfiler.h cudnn* cublas* cufft* curand* cusolver* cusparse* "
    "cupti* cuComplex.h nccl* npp* nvml.h nvrtc.h nvToolsExt* mma.h "
    "builtin_types.h channel_descriptor.h driver_functions.h device_types.h host_defines.h "
    "library_types.h texture_* surface_* sm_*";

/// What is missing from these is more likely the simulator's gap than a slip of the pen.
constexpr std::string_view partial_scopes =
    "cub cub::* cuda cuda::* cooperative_groups cooperative_groups::* thrust::cuda* "
    "thrust::system* cudaDeviceProp";

/// What the headers leave out for older cards, as g++ then quotes it, by the first card to have it.
constexpr std::pair<int, std::string_view> later_features[] = {
    {90, "atomicAdd(float[24]*"},
    {80,
     "__reduce_add_sync __reduce_min_sync __reduce_max_sync __reduce_and_sync __reduce_or_sync "
     "__reduce_xor_sync"},
    {70,
     "__match_any_sync __match_all_sync __nanosleep __grid_constant__ match_any match_all "
     "labeled_partition atomicCAS(short?unsigned* atomicCAS(uint16_t*"},
    {61, "__dp4a __dp2a_lo __dp2a_hi"},
    {60, "atomicAdd(double* atomic*_block atomic*_system atomic atomic_ref"}};

bool matches(std::string_view name, std::string_view patterns) {
    return std::ranges::any_of(split(patterns, ' '), [&](std::string_view pattern) {
        return ::fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), 0) == 0;
    });
}

struct Diagnostic {
    std::string place;  ///< "FILE:LINE".
    std::string_view text;

    /// The `number`th text in single quotes, without `struct` or the like.
    [[nodiscard]] std::string_view quoted(std::size_t number) const {
        const auto pieces = split(text, '\'');
        std::string_view name = 2 * number + 1 < pieces.size() ? pieces[2 * number + 1] : "";
        for (const std::string_view word : {"const ", "struct ", "class "}) {
            name.remove_prefix(name.starts_with(word) ? word.size() : 0);
        }
        return name;
    }

    /// The name that it is about. For a missing member that follows the class, and any alias of
    /// that.
    [[nodiscard]] std::string_view subject() const {
        return quoted(!mentions(text, "has no member named") ? 0 : mentions(text, "{aka") ? 2 : 1);
    }
};

std::optional<Diagnostic> parse(std::string_view line, std::string_view severity) {
    const std::size_t at = line.find(severity);
    if (at == npos || line.starts_with(' ')) {
        return std::nullopt;
    }
    // "FILE:LINE: ", or "PROGRAM: ", with perhaps "fatal " after it.
    const std::string_view prefix = line.substr(0, line.rfind(": ", at));
    return Diagnostic{std::string(mentions(prefix, ":") ? prefix : ""),
                      line.substr(at + severity.size())};
}

/// What an error shows the simulator to lack; empty if it shows nothing of the kind.
std::string missing_feature(const Diagnostic& error) {
    constexpr std::string_view by_name = "the simulator does not support ";
    const std::string_view text = error.text;
    if (const std::size_t at = text.find(by_name); at != npos) {
        const std::string_view feature = text.substr(at + by_name.size());
        return std::string(feature.substr(0, feature.find('"')));
    }
    if (const std::size_t end = text.find(": No such file"); end != npos) {
        const std::string header(text.substr(0, end));
        return matches(header, missing_headers) ? "the header <" + header + '>' : "";
    }
    std::string first(error.quoted(0));
    const std::string second(error.quoted(1));
    if (mentions(text, "has no member named") && matches(first, partial_scopes)) {
        return first.substr(0, first.find('<')) + "::" + std::string(error.subject());
    }
    if ((mentions(text, "is not a member of") || mentions(text, "' in namespace '")) &&
        (matches(second, partial_scopes) || (second == "thrust" && first.starts_with("cuda")))) {
        return second + "::" + first;
    }
    const bool is_undeclared = mentions(text, "not declared") ||
                               mentions(text, "not been declared") ||
                               mentions(text, "does not name a");
    if (is_undeclared && (matches(first, missing_names) ||
                          (mentions(first, "::") && matches(first, partial_scopes)))) {
        return first;
    }
    return mentions(text, "there are no arguments to") && matches(first, missing_names) ? first
                                                                                        : "";
}

/// The stand-ins for CUB are defined in a namespace that programs do not name.
std::string by_public_name(const std::string& feature) {
    constexpr std::string_view inner = "cub::detail::";
    return feature.starts_with(inner) ? "cub::" + feature.substr(inner.size()) : feature;
}

/// An error in our own words if g++'s is about something that only a later card has; else empty.
std::string too_new_for(int architecture, const Diagnostic& error) {
    const std::string_view name = error.subject();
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

bool shows_machine_failure(const Diagnostic& error) {
    return (error.place.empty() && (mentions(error.text, "signal terminated program") ||
                                    mentions(error.text, "cannot execute"))) ||
           mentions(error.text, "No space left on device");
}

/// "FILE:LINE: warning: 'f' is deprecated: strand-host-only: WHY [-Wdeprecated...]".
std::string host_use_errors(std::string_view output) {
    const std::string marker = " is deprecated: " + std::string(host_only);
    std::string errors;
    for (const std::string_view line : split(output, '\n')) {
        const auto warning = parse(line, "warning: ");
        const std::size_t at = warning ? warning->text.find(marker) : npos;
        if (warning && at != npos) {
            const std::string_view why = warning->text.substr(at + marker.size());
            const std::string error = warning->place +
                                      ": error: " + std::string(warning->text.substr(0, at)) + ' ' +
                                      std::string(why.substr(0, why.rfind(" [-W"))) + '\n';
            errors += mentions(errors, error) ? "" : error;
        }
    }
    return errors;
}

constexpr std::string_view own_headers = "/include/cuda_sim/";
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

void judge_compilation(int status, std::string_view output, int architecture) {
    if (status == 0) {
        if (const std::string errors = host_use_errors(output); !errors.empty()) {
            throw CompileError(errors);
        }
        return;
    }
    for (const std::string_view line : split(output, '\n')) {
        const auto error = parse(line, "error: ");
        if (status > 1 || line.starts_with("virtual memory exhausted") ||
            (error && shows_machine_failure(*error))) {
            throw MachineError("the compiler failed:\n" + excerpt(output));
        }
        if (!error) {
            continue;
        }
        if (const std::string message = too_new_for(architecture, *error); !message.empty()) {
            throw CompileError(message);
        }
        if (const std::string feature = missing_feature(*error); !feature.empty()) {
            throw Unsupported(error->place, by_public_name(feature));
        }
    }
    throw CompileError(std::string(output));
}

}  // namespace strand::sim
