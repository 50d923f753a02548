#include "grader/sim/compiler/toolchain.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

#include "grader/sim/compiler/diagnostics.hpp"
#include "grader/support/files.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

constexpr std::size_t most_preprocessed_bytes = std::size_t{256} << 20;

fs::path headers() {
    return runtime_directory() / "include" / "cuda_sim";
}

const Arguments flags_for_checks = {
    // A call for each access to memory, and for each overrun or overflow that g++ can see.
    "-fsanitize=thread,bounds-strict,object-size,float-cast-overflow",
    "--param=tsan-distinguish-volatile=1", "--param=tsan-instrument-func-entry-exit=0",
    "-U__SANITIZE_THREAD__", "-fstack-protector-strong",
    // And for each comparison, which tells what to try in the place of an unwritten value.
    "-fsanitize-coverage=trace-cmp",
    // These too are redirected.
    "-fno-builtin-memcpy", "-fno-builtin-memmove", "-fno-builtin-memset",
    // One access in the source stays one instruction, as wide as its type.
    "-fno-tree-sra", "-fno-tree-ch", "-fno-thread-jumps",
    // No load is made ahead of the condition that guards it, or it would look like a race.
    "-fno-tree-loop-im"};

const Arguments flags_for_speed = {"-O2", "-DSTRAND_SIM_UNCHECKED", "-fno-stack-protector",
                                   // Lanes are in one branch if they call from one address.
                                   "-fno-crossjumping", "-fno-tree-tail-merge", "-fno-ipa-icf",
                                   "-fno-thread-jumps", "-fno-optimize-sibling-calls",
#ifdef __x86_64__
                                   "-mpopcnt"
#endif
};

/// Warnings about `#pragma unroll` and about what the rewriter has added.
const Arguments unwanted_warnings = {
    "-Wno-unknown-pragmas",  "-Wno-dangling-else", "-Wno-empty-body",
    "-Wno-attributes",       "-Wno-tsan",          "-Wno-volatile",
    "-Wno-format-truncation"};

/// What `Sides` reads. In device code nvcc also lets a constant be narrowed.
const Arguments wanted_warnings = {"-Wdeprecated-declarations",
                                   "-Wno-error=deprecated-declarations", "-Wvla", "-Wno-error=vla",
                                   "-Wno-narrowing"};

std::string text_of(const std::vector<Message>& messages, bool only_errors = false) {
    std::string text;
    for (const Message& message : messages) {
        text += only_errors && !message.is_error() ? "" : message.whole();
    }
    return text;
}

/// A guess, by the includes of a file and of the local headers beside it. A wrong one costs time.
bool includes_thrust(const fs::path& file, std::set<fs::path>& seen) {
    if (!fs::is_regular_file(file) || !seen.insert(fs::canonical(file)).second) {
        return false;
    }
    const std::string text = read_file(file);
    for (const std::string_view line : split(text, '\n')) {
        if (!trim(line).starts_with("#include")) {
            continue;
        }
        const auto pieces = split(line, '"');
        if (mentions(line, "<thrust/") ||
            (pieces.size() > 1 && includes_thrust(file.parent_path() / pieces[1], seen))) {
            return true;
        }
    }
    return false;
}

fs::path precompiled_header(const fs::path& folder, bool with_thrust) {
    return folder / (with_thrust ? "thrust.hpp" : "plain.hpp");
}

fs::path first_header(const fs::path& precompiled, const fs::path& source) {
    if (!precompiled.empty()) {
        std::set<fs::path> seen;
        for (const bool with_thrust : {includes_thrust(source, seen), false}) {
            if (const fs::path header = precompiled_header(precompiled, with_thrust);
                fs::exists(header)) {
                return header;
            }
        }
    }
    return headers() / "cuda_runtime.h";
}

bool tests_architecture(const std::string& preprocessed) {
    return std::ranges::any_of(Source(preprocessed).user_files(), [](const std::string& file) {
        return fs::is_regular_file(file) && mentions(read_file(file), "__CUDA_ARCH__");
    });
}

}  // namespace

/// A precompiled header is used only with the flags that it was made with.
Arguments Toolchain::fixed_flags() const {
    Arguments flags = {
        "-std=gnu++20", "-O1", "-fno-pie", "-ftls-model=local-exec", "-pthread",
        "-DSTRAND_SIMULATOR=1", "-isystem", headers().string(),
        "-DSTRAND_SIM_ARCH=" + std::to_string(10 * architecture),
        // Given DWARF 5, the addr2line of binutils 2.40 takes a header's lines for the program's.
        "-gdwarf-4", "-g1",
        // This must stay a call of the very function that redirects.hpp redirects.
        "-U_FORTIFY_SOURCE", "-fno-builtin-printf", "-fsanitize=shift-exponent",
        // What CUDA programs take for granted.
        "-fno-strict-aliasing", "-fwrapv", "-fno-math-errno",
#ifndef __x86_64__
        // A program must get the verdict that it gets on x86, where marks are mostly given.
        "-fsigned-char", "-ffp-contract=off", "-fsanitize=integer-divide-by-zero",
#endif
        // Keeps the lines that a system macro expands to in the user's file.
        "-ftrack-macro-expansion=0"};
    flags += unchecked ? flags_for_speed : flags_for_checks;
    if (debug) {
        flags += {"-O0", "-g2", "-DSTRAND_SIM_DEBUG"};
    }
    if (const fs::path file = runtime_directory() / "lib" / "sim_flags.txt"; fs::exists(file)) {
        const std::string lines = read_file(file);
        for (const std::string_view flag : split(lines, '\n')) {
            flags.emplace_back(flag);
        }
    }
    std::erase(flags, "");
    return flags;
}

Completed Toolchain::start_compiler(const Arguments& arguments) const {
    // Macros and the rewriter move code along its line, so a column would be wrong.
    return run({.arguments = Arguments{compiler} + arguments + Arguments{"-fno-show-column"},
                .variables = {"LC_ALL=C"}});
}

void Toolchain::run_compiler(const Arguments& arguments) const {
    const Completed done = start_compiler(arguments);
    if (done.status != 0) {
        blame(done.status, read_messages(done.output), done.output, architecture);
    }
    std::fputs(done.output.c_str(), stderr);
}

void Toolchain::compile_rewritten(Translation& unit, const fs::path& file,
                                  const Arguments& arguments) const {
    for (;;) {
        std::string text = rewrite(unit);
        write_file(file, text);
        const Completed done = start_compiler(arguments + wanted_warnings + Arguments{"-c", file});
        std::vector<Message> messages = read_messages(done.output);
        const std::string misuses = unit.sides.take_errors(messages);
        if (done.status == 1 && unit.guesses.overrule(text_of(messages, true))) {
            continue;
        }
        const std::string shown =
            messages.empty() ? "" : fit_to_original(text_of(messages), Source(std::move(text)));
        if (!misuses.empty()) {
            throw CompileError(misuses + (done.status == 0 ? "" : shown));
        }
        if (done.status != 0) {
            blame(done.status, messages, shown, architecture);
        }
        std::fputs(shown.c_str(), stderr);
        return;
    }
}

void Toolchain::preprocess(const fs::path& source, const fs::path& text,
                           const Arguments& flags) const {
    run_compiler(fixed_flags() + flags + unwanted_warnings +
                 Arguments{"-E", "-fpch-preprocess", "-include", first_header(precompiled, source),
                           "-include", "strand_sim/markers.hpp", "-x", "c++", source, "-o", text});
}

void Toolchain::compile(const fs::path& source, const fs::path& object,
                        const Arguments& flags) const {
    const TemporaryDirectory scratch;
    const std::string text_file = scratch.path() / "program.ii";
    const auto read_pass = [&](const Arguments& more) {
        preprocess(source, text_file, flags + more);
        return read_file(text_file, most_preprocessed_bytes);
    };
    std::string text = read_pass({});
    if (tests_architecture(text)) {
        text = merge_passes(std::move(text), read_pass({"-DSTRAND_SIM_HOST_PASS", "-w"}));
    }
    Translation unit(std::move(text), relaxed_constexpr);
    unit.is_unchecked = unchecked;
    unit.is_profiled = std::ranges::count(flags, "-DSTRAND_SIM_PROFILED") > 0;
    try {
        compile_rewritten(unit, text_file,
                          fixed_flags() + flags + unwanted_warnings + Arguments{"-o", object});
    } catch (...) {
        std::error_code ignored;
        fs::remove(object, ignored);
        throw;
    }
}

void Toolchain::compile_for_host(const fs::path& source, const fs::path& object,
                                 const Arguments& flags) const {
    Arguments arguments = fixed_flags() + flags + unwanted_warnings;
    if (source.extension() == ".c") {
        std::erase(arguments, "-std=gnu++20");
        arguments += {"-x", "c"};
    }
    run_compiler(arguments + Arguments{"-DSTRAND_SIM_HOST_FILE", "-include",
                                       "strand_sim/redirects.hpp", "-c", source, "-o", object});
}

void Toolchain::link(const Arguments& inputs, const fs::path& program) const {
    Arguments arguments = Arguments{"-no-pie", "-pthread", "-o", program} + inputs;
    arguments +=
        {runtime_directory() / "lib" / "strand_sim_runtime.o", "-Wl,--wrap=dlopen", "-ldl"};
    // Where Boost.Context has no static library, it is not in the runtime's object.
    if (const fs::path context = STRAND_SHARED_CONTEXT; !context.empty()) {
        arguments += {context, "-Wl,-rpath," + context.parent_path().string()};
    }
    run_compiler(arguments);
}

void Toolchain::precompile(bool with_thrust) const {
    fs::create_directories(precompiled);
    // g++ falls back on the header itself if the precompiled one does not suit it. The header
    // appears last, so that a compilation at the same time finds both or neither.
    const TemporaryDirectory draft(precompiled);
    const fs::path header = precompiled_header(draft.path(), with_thrust);
    const std::string wanted = with_thrust ? "strand_sim/thrust_pch.hpp" : "cuda_runtime.h";
    write_file(header, "#include <cuda_runtime.h>\n#include <" + wanted + ">\n");
    const fs::path target = precompiled_header(precompiled, with_thrust);
    run_compiler(fixed_flags() +
                 Arguments{"-x", "c++-header", header, "-o", header.string() + ".gch"});
    fs::rename(header.string() + ".gch", target.string() + ".gch");
    fs::rename(header, target);
}

}  // namespace strand::sim
