// strand-simprof: compiles and links a program that profiles itself. It is called like
// strand-simcc, which does most of the work.

#include <algorithm>
#include <cstdio>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/profiler/weights.hpp"
#include "grader/support/files.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/process.hpp"

namespace strand::sim {
namespace {

/// They come after strand-simcc's own, and leave its precompiled headers valid.
const Arguments flags_for_profile = {
    "-DSTRAND_SIM_PROFILED", "-fsanitize-coverage=trace-pc",
    // Of the checks, only the calls for accesses stay.
    "-fno-sanitize=bounds-strict,object-size,float-cast-overflow,shift-exponent",
    "-fno-sanitize=integer-divide-by-zero", "-fno-sanitize-coverage=trace-cmp",
    // Loops get the shape that nvcc gives them, and keep their counters.
    "-ftree-ch", "-ftree-loop-im", "-fno-ivopts", "-fno-tree-loop-ivcanon",
    // Each call of the profiler stays one numbered instruction.
    "-fno-reorder-blocks", "-fno-shrink-wrap", "-dp", "-S"};

Arguments options_for_linking() {
    std::string wraps = "-Wl,--wrap=strand_sim_memmove,--wrap=strand_sim_memset";
    for (const std::string access : {"read", "write", "volatile_read", "volatile_write"}) {
        for (const char* bytes : {"1", "2", "4", "8", "16", "_range"}) {
            wraps += ",--wrap=__tsan_" + access + bytes;
        }
    }
    return {wraps, runtime_directory() / "lib" / "strand_sim_profiler.o"};
}

int pass_on(const Arguments& command) {
    return run({.arguments = command, .captures_stdout = false, .captures_stderr = false}).status;
}

int compile_profiled(const Arguments& arguments) {
    constexpr std::size_t most_bytes = std::size_t{1} << 30;
    const Arguments simcc = Arguments{helper_program("strand-simcc")} + arguments;
    const auto has = [&](const char* option) { return std::ranges::count(arguments, option) > 0; };
    const auto value_of = [&](const char* option, const std::string& otherwise) {
        const auto found = std::ranges::find(arguments, option);
        return arguments.end() - found > 1 ? found[1] : otherwise;
    };
    if (!has("-c")) {
        return pass_on(simcc + (has("-E") ? Arguments{} : options_for_linking()));
    }
    const TemporaryDirectory scratch;
    const std::string dump = scratch.path() / "dump";
    const std::string assembly = scratch.path() / "program.s";
    write_file(dump, "");
    if (const int status =
            pass_on(simcc + flags_for_profile +
                    Arguments{"-fdump-tree-optimized-lineno=" + dump, "-o", assembly});
        status != 0) {
        return status;
    }
    write_file(assembly,
               with_weights(read_file(assembly, most_bytes), weigh(read_file(dump, most_bytes))));
    const int status =
        pass_on({value_of("--cxx", host_compiler()), "-c", assembly, "-o", value_of("-o", "a.o")});
    return status == 0 ? 0 : static_cast<int>(CompilerStatus::machine_failed);
}

}  // namespace
}  // namespace strand::sim

int main(int count, char** arguments) {
    try {
        strand::catch_interrupts();
        return strand::sim::compile_profiled({arguments + 1, arguments + count});
    } catch (const strand::Interrupted& interrupt) {
        return 128 + interrupt.signal;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "strand-simprof: %s\n", error.what());
        return static_cast<int>(strand::sim::CompilerStatus::machine_failed);
    }
}
