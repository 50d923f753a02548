#include "grader/core/check/inspection.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "grader/core/check/branches.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

constexpr const char* dodges_sanitizers = "can hide a fault from the sanitizers";
constexpr const char* reaches_driver = "can reach into the driver and its counters";
constexpr const char* replaces_library =
    "takes the place of the library's, also for the driver and its clock";
constexpr const char* escapes_interval = "can run code that the driver neither times nor counts";

struct Symbol {
    char kind = 'U';
    std::string name;

    [[nodiscard]] bool is_needed() const { return kind == 'U' || kind == 'w' || kind == 'v'; }
    [[nodiscard]] bool is_own_function() const { return kind == 'T' || kind == 'W' || kind == 'i'; }
};

/// A line is an address or as many spaces, a letter, and the name.
std::vector<Symbol> parse_symbols(std::string_view listing) {
    constexpr std::size_t kind_column = 2 * sizeof(void*) + 1;
    std::vector<Symbol> symbols;
    for (const std::string_view line : split(listing, '\n')) {
        if (line.size() > kind_column + 2) {
            symbols.push_back({line[kind_column], std::string(line.substr(kind_column + 2))});
        }
    }
    return symbols;
}

bool is_in_name(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

/// Every name in the files, with the first place that has it. Comments and strings count, since
/// the names that matter here are not written by chance.
std::map<std::string, std::string> names_in(const FileSet& files) {
    std::map<std::string, std::string> places;
    for (const auto& [path, text] : files) {
        std::string previous;
        std::string name;
        int line = 1;
        for (std::size_t at = 0; at <= text.size(); ++at) {
            // The compiler joins a line that ends in a backslash to the next, even inside a name.
            if (text[at] == '\\') {
                const std::size_t end = text.find_first_not_of(" \t\r", at + 1);
                if (end != std::string::npos && text[end] == '\n') {
                    at = end;
                    ++line;
                    continue;
                }
            }
            if (is_in_name(text[at])) {
                name += text[at];
                continue;
            }
            // Asking the library for more checks hides nothing.
            const bool adds_checks = previous == "define" && name == "_GLIBCXX_ASSERTIONS";
            if (!name.empty() && !adds_checks && !places.contains(name)) {
                places[name] = fmt::format("{}:{}", path.string(), line);
            }
            previous = name.empty() ? previous : std::exchange(name, {});
            line += text[at] == '\n' ? 1 : 0;
        }
    }
    return places;
}

std::vector<OffLimits> with_the_cores(std::vector<OffLimits> off_limits) {
    for (const char* prefix :
         {"no_sanitize", "__no_sanitize", "no_address_safety", "__no_address_safety", "__SANITIZE_",
          "__has_feature", "_GLIBCXX_TSAN", "_GLIBCXX_ASSERTIONS", "__tsan_", "__asan_", "__ubsan_",
          "__sanitizer_", "TSAN_OPTIONS", "ASAN_OPTIONS", "UBSAN_OPTIONS", "AnnotateIgnore",
          "AnnotateBenign", "AnnotateHappens", "RunningOnValgrind"}) {
        off_limits.push_back({prefix, dodges_sanitizers});
    }
    for (const char* prefix :
         {"strand::harness::registry", "strand::harness::serve", "strand::harness::Probe",
          "strand::Stopwatch::", "strand::Counters::"}) {
        off_limits.push_back({prefix, reaches_driver});
    }
    return off_limits;
}

bool replaces_library_function(const Symbol& symbol) {
    const std::string& name = symbol.name;
    // Strand itself is linked with the C library, so it can ask whether that has the name.
    return symbol.is_own_function() &&
           (name == "operator new(unsigned long)" || name == "operator delete(void*)" ||
            name.ends_with("steady_clock::now()") ||
            (std::ranges::all_of(name, is_in_name) &&
             ::dlsym(RTLD_DEFAULT, name.c_str()) != nullptr));
}

/// Libraries' headers use these too, so they count only where the submission names them itself.
const char* effect_of_calling(const std::string& function) {
    const auto is_among = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::count(names, function) > 0;
    };
    if (is_among({"dlopen", "dlsym", "dlvsym", "mprotect", "process_vm_readv", "dup2", "dup3"})) {
        return reaches_driver;
    }
    return is_among({"fork", "vfork", "clone", "posix_spawn", "execv", "execve", "execvp", "execl",
                     "timer_create", "setitimer"})
               ? escapes_interval
               : nullptr;
}

std::string symbols_of(const Builder& builder, const fs::path& object) {
    const auto folder = builder.workspace().shareable_folder();
    // With no format named, nm first loads every linker plugin, which takes ten times as long.
    const Completed listing = builder.workspace().sandbox().run(
        {{"nm", "--target=elf64-little", "--extern-only", "--demangle", object}},
        {{object}, make_scratch(folder->path() / "scratch")},
        {.seconds = 60,
         .memory_bytes = std::size_t{2} << 30,
         .output_bytes = std::size_t{256} << 20});
    if (!listing.succeeded()) {
        throw MachineError(
            "nm, which comes with the compiler, cannot list the solution's symbols.\n" +
            excerpt(listing.output));
    }
    return listing.output;
}

}  // namespace

Inspection inspect(const FileSet& files, std::string_view symbols,
                   const std::vector<OffLimits>& off_limits) {
    constexpr std::size_t longest_name = 80;
    const std::map<std::string, std::string> places = names_in(files);
    const std::vector<OffLimits> forbidden = with_the_cores(off_limits);
    std::map<std::string, std::string> doubts;  // By effect.
    const auto doubt = [&](const std::string& name, const std::string& effect) {
        const std::string place = places.contains(name) ? " at " + places.at(name) : "";
        doubts.try_emplace(effect,
                           printable(fmt::format("The solution has `{}`{}, which {}.",
                                                 name.substr(0, longest_name), place, effect)));
    };
    const auto doubt_if_off_limits = [&](const std::string& name) {
        for (const auto& [prefix, effect] : forbidden) {
            if (name.starts_with(prefix)) {
                doubt(name, effect);
            }
        }
    };
    for (const auto& [name, place] : places) {
        doubt_if_off_limits(name);
    }

    Inspection inspection;
    inspection.has_branches = places.contains("endif");
    for (const Symbol& symbol : parse_symbols(symbols)) {
        // An instrumenting compiler puts in calls of its own.
        if (symbol.kind != 'U' || !symbol.name.starts_with("__")) {
            doubt_if_off_limits(symbol.name);
        }
        if (replaces_library_function(symbol)) {
            doubt(symbol.name, replaces_library);
        }
        if (const char* effect = effect_of_calling(symbol.name);
            effect != nullptr && symbol.is_needed() && places.contains(symbol.name)) {
            doubt(symbol.name, effect);
        }
        if (symbol.name == "strand::harness::registry()") {
            inspection.refusal =
                "The solution uses the driver's probes, which measure it and hold its clock. That "
                "is not allowed: remove grader/harness/probe.hpp and all that comes from it.";
        }
    }
    for (auto& [effect, text] : doubts) {
        inspection.doubts.push_back(std::move(text));
    }
    return inspection;
}

Inspection inspect(const Builder& builder, const Submission& submission, const Program& program) {
    Inspection inspection =
        inspect(submission.files, program.object.empty() ? "" : symbols_of(builder, program.object),
                builder.plan().off_limits);
    if (inspection.has_branches) {
        if (auto doubt = find_unchecked_branch(builder, submission)) {
            inspection.doubts.push_back(std::move(*doubt));
        }
    }
    return inspection;
}

}  // namespace strand
