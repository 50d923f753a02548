#include "grader/core/toolchain/commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/core/toolchain/cache.hpp"
#include "grader/core/toolchain/configured.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

/// Given DWARF 5, the addr2line of binutils 2.40 takes a header's lines for the solution's.
/// -gdwarf-4 also raises the level to -g, so -g1 must come after it.
Arguments optimisation(Role role) {
    switch (role) {
        case Role::main:
            // If an assignment asks for -flto, only a fat object has symbols to be inspected.
            return {"-O3", "-gdwarf-4", "-g1", "-ffat-lto-objects"};
        case Role::debug:
            return {"-O0", "-gdwarf-4", "-D_GLIBCXX_ASSERTIONS"};
        default:
            return {"-Og", "-gdwarf-4", "-g1", "-D_GLIBCXX_ASSERTIONS"};
    }
}

/// On Arm a char would be unsigned, and a solution must mean the same on every machine.
Arguments cxx() {
    return {host_compiler(), "-pthread", "-fsigned-char"};
}

Arguments trusted_compiler() {
    return cxx() + Arguments{"-std=c++20", "-O2"};
}

}  // namespace

Build host_build(Role role) {
    // A skeleton's helpers are unused until its TODOs are done.
    const Arguments flags = {"-std=c++20", "-march=native", "-Wall", "-Wno-unused-function",
                             "-fmax-errors=5"};
    // A function that lacks its `return` stops there, and does not run on into other code.
    const Arguments trap = {"-fsanitize=return", "-fsanitize-undefined-trap-on-error"};
    return {.role = role,
            .name = "plain",
            .remedy = "run `make` to install what is missing",
            .compiler = cxx() + flags + trap + optimisation(role),
            .language = {"-x", "c++"},
            .linker = cxx() + Arguments{"-no-pie"}};
}

Arguments sanitizer_guards() {
    Arguments guards = {"-U__SANITIZE_THREAD__", "-U__SANITIZE_ADDRESS__"};
    // `unused` is an attribute that fits wherever these do, and has no effect.
    guards += {"-Dno_sanitize(...)=unused", "-D__no_sanitize__(...)=unused"};
    for (const char* attribute : {"no_sanitize_thread", "no_sanitize_address",
                                  "no_sanitize_undefined", "no_address_safety_analysis"}) {
        guards +=
            {fmt::format("-D{}=unused", attribute), fmt::format("-D__{}__=unused", attribute)};
    }
    for (const char* tool : {"tsan", "asan", "ubsan"}) {
        for (const char* hook : {"default_options", "default_suppressions"}) {
            guards.push_back(fmt::format("-D__{0}_{1}=ignored_{0}_{1}", tool, hook));
        }
    }
    return guards;
}

Build sanitized_build(const std::string& name, const Arguments& flags) {
    Build build = host_build(Role::closer_look);
    build.name = name;
    build.remedy = "lift `ulimit -v`, and in a container allow the `personality` call";
    build.compiler += flags + sanitizer_guards();
    build.linker += flags;
    build.is_sanitized = true;
    return build;
}

Arguments solution_compiler(const Plan& plan, const Build& build) {
    Arguments arguments = build.compiler + plan.flags;
    for (const std::string& flag : plan.host_flags) {
        arguments.push_back(build.host_prefix + flag);
    }
    return arguments;
}

Arguments driver_compiler(const Plan& plan) {
    return trusted_compiler() + plan.flags + plan.host_flags;
}

Arguments judge_compiler() {
    return trusted_compiler() + Arguments{"-isystem", runtime_directory() / "include"} +
           each_of(configured::judge_flags);
}

Arguments link_driver(const Build& build, const Arguments& objects) {
    Arguments arguments = build.linker + objects + build.libraries;
    arguments.push_back(runtime_library("driver"));
    for (const std::string& option : build.linker_options) {
        arguments.push_back(build.linker_prefix + option);
    }
    return arguments;
}

Arguments link_judge(const Arguments& objects) {
    const std::string own_folder = runtime_directory() / "lib";
    return cxx() + objects +
           Arguments{runtime_library("judge"),
                     runtime_library("datasets"),
                     runtime_library("support"),
                     "-L",
                     own_folder,
                     "-Xlinker",
                     "-rpath=" + own_folder} +
           each_of(configured::judge_libraries);
}

std::string runtime_library(std::string_view name) {
    return runtime_directory() / "lib" / fmt::format("libstrand_{}.a", name);
}

Arguments each_of(std::string_view list, std::string_view prefix) {
    Arguments arguments;
    for (const std::string_view entry : split(list, ';')) {
        arguments.push_back(std::string(prefix).append(entry));
    }
    return arguments;
}

std::string toolchain_stamp(const Arguments& command, const std::vector<fs::path>& stamped) {
    std::string text = fmt::format("{}\n{}", fmt::join(command, " "), stamp(host_compiler()));
    for (const std::string& argument : command) {
        if (&argument == command.data() || argument.ends_with(".a")) {
            text += stamp(argument);
        }
    }
    for (const fs::path& path : stamped) {
        text += stamp(path);
    }
    return std::ranges::count(command, "-march=native") > 0 ? text + cpu_features() : text;
}

}  // namespace strand
