#include "grader/core/toolchain/commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "grader/core/toolchain/cache.hpp"
#include "grader/core/toolchain/configured.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/support/errors.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/text.hpp"

namespace strand {
namespace {

/// The oldest card that Strand supports, for compiling where there is none.
constexpr int oldest_architecture = 75;

Arguments each_of(std::string_view list, std::string_view prefix = "") {
    Arguments arguments;
    for (const std::string_view entry : split(list, ';')) {
        arguments.push_back(std::string(prefix).append(entry));
    }
    return arguments;
}

std::string library(std::string_view name) {
    return runtime_directory() / "lib" / fmt::format("libstrand_{}.a", name);
}

/// The harness counts as a system header: warnings and findings then point at the solution.
Arguments headers(const Uses& uses) {
    Arguments flags = {"-isystem", runtime_directory() / "include"};
    if (uses.mpi) {
        flags.emplace_back("-DOMPI_SKIP_MPICXX");
        for (const std::string& folder : each_of(configured::mpi_include_folders)) {
            flags = flags + Arguments{"-isystem", folder};
        }
    }
    return flags;
}

Arguments nvcc() {
    const auto program = find_nvcc();
    if (!program) {
        throw MachineError("nvcc is not in PATH. Install the CUDA Toolkit, or use --backend sim.");
    }
    const auto& gpu = find_gpu();
    return {*program, "-ccbin", host_compiler(),
            fmt::format("-arch=sm_{}", gpu ? gpu->architecture : oldest_architecture)};
}

Arguments sanitizers(Flavour flavour) {
    if (flavour == Flavour::address) {
        // The two that are left out accuse code that is right on every machine.
        return {"-fsanitize=address,undefined", "-fno-sanitize=alignment,nonnull-attribute",
                "-fno-sanitize-recover=all"};
    }
    return flavour == Flavour::thread ? Arguments{"-fsanitize=thread"} : Arguments{};
}

/// Given DWARF 5, the addr2line of binutils 2.40 takes a header's lines for the solution's.
/// -gdwarf-4 also raises the level to -g, so -g1 must come after it.
Arguments optimisation(Flavour flavour) {
    switch (flavour) {
        case Flavour::fast:
            return {"-O3", "-gdwarf-4", "-g1"};
        case Flavour::debug:
            return {"-O0", "-gdwarf-4", "-D_GLIBCXX_ASSERTIONS"};
        default:
            return {"-Og", "-gdwarf-4", "-g1", "-D_GLIBCXX_ASSERTIONS"};
    }
}

}  // namespace

Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Arguments simulator_compiler() {
    return {helper_program("strand-simcc"), "--cxx", host_compiler()};
}

Arguments submission_compiler(Flavour flavour, const Uses& uses) {
    if (flavour == Flavour::sim) {
        return simulator_compiler() + Arguments{"--expt-relaxed-constexpr"} + headers(uses);
    }
    if (flavour == Flavour::gpu) {
        return nvcc() + headers(uses) +
               Arguments{"-std=c++20",
                         "-O3",
                         "-lineinfo",
                         "--extended-lambda",
                         "--expt-relaxed-constexpr",
                         "-Xcompiler",
                         "-gdwarf-4,-g1,-pthread"};
    }
    // A skeleton's helpers are unused until its TODOs are done.
    return Arguments{host_compiler(), "-std=c++20",           "-march=native", "-pthread",
                     "-Wall",         "-Wno-unused-function", "-fmax-errors=5"} +
           optimisation(flavour) + sanitizers(flavour) + headers(uses);
}

Arguments host_code_compiler(const Uses& uses) {
    return Arguments{host_compiler(), "-std=c++20", "-O2", "-pthread"} + headers(uses);
}

Arguments judge_compiler() {
    return host_code_compiler({}) + each_of(configured::judge_flags);
}

Arguments link_driver(Flavour flavour, const Uses& uses, const Arguments& objects) {
    Arguments inputs = objects;
    Arguments options;  // For the linker itself.
    if (uses.threads && sanitizers(flavour).empty()) {
        inputs.push_back(library("threads_probe"));
        options.emplace_back("--undefined=pthread_create");
    }
    if (uses.mpi) {
        inputs = inputs + Arguments{library("mpi_probe")} +
                 each_of(configured::mpi_library_folders, "-L") + Arguments{"-lmpi"};
        options = options + Arguments{"--undefined=MPI_Init"} +
                  each_of(configured::mpi_library_folders, "-rpath=");
    }
    inputs.push_back(library("driver"));

    if (flavour == Flavour::gpu) {
        options = options + each_of("cudaMalloc;cudaMallocAsync;cudaFree;cudaFreeAsync", "--wrap=");
        return nvcc() + inputs +
               Arguments{"-Xcompiler", "-no-pie", "-Xlinker",
                         fmt::to_string(fmt::join(options, ","))};
    }
    for (const std::string& option : options) {
        inputs.push_back("-Wl," + option);
    }
    if (flavour == Flavour::sim) {
        return simulator_compiler() + inputs;
    }
    return Arguments{host_compiler(), "-no-pie", "-pthread"} + sanitizers(flavour) + inputs;
}

Arguments link_judge(const Arguments& objects) {
    return Arguments{host_compiler(), "-pthread"} + objects +
           Arguments{library("judge"), library("datasets"), library("support")} +
           each_of(configured::judge_libraries);
}

std::string toolchain_stamp(const Arguments& command) {
    std::string text = fmt::format("{}\n{}", fmt::join(command, " "), stamp(host_compiler()));
    for (const std::string& argument : command) {
        if (&argument == command.data() || argument.ends_with(".a")) {
            text += stamp(argument);
        }
    }
    if (command[0].ends_with("/strand-simcc")) {
        text += stamp(runtime_directory() / "include" / "cuda_sim") +
                stamp(runtime_directory() / "lib" / "strand_sim_runtime.o");
    }
    return std::ranges::count(command, "-march=native") > 0 ? text + cpu_features() : text;
}

}  // namespace strand
