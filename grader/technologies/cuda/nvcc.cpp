#include "grader/technologies/cuda/nvcc.hpp"

#include <fmt/format.h>

#include "grader/core/run/sanitizer_report.hpp"
#include "grader/core/run/session.hpp"
#include "grader/core/toolchain/blame.hpp"
#include "grader/core/toolchain/cache.hpp"
#include "grader/core/toolchain/commands.hpp"
#include "grader/core/toolchain/machine.hpp"
#include "grader/support/locations.hpp"
#include "grader/technologies/cuda/card.hpp"
#include "grader/technologies/cuda/counters.hpp"

namespace strand::cuda {
namespace {

/// Each nvcc refuses a g++ that is newer than itself, so older ones are worth a try.
std::vector<fs::path> host_compilers() {
    constexpr int newest = 15;
    constexpr int oldest_with_cxx20 = 10;
    std::vector<fs::path> compilers = {host_compiler()};
    for (int version = newest; version >= oldest_with_cxx20; --version) {
        if (const auto other = find_program(fmt::format("g++-{}", version));
            other && !fs::equivalent(*other, host_compiler())) {
            compilers.push_back(*other);
        }
    }
    return compilers;
}

Build nvcc_build(const fs::path& nvcc, const fs::path& host, int architecture) {
    const Arguments command = {nvcc, "-ccbin", host, fmt::format("-arch=sm_{}", architecture)};
    Build build = device_build();
    build.name = "GPU";
    build.remedy = "see that the driver is at least as new as the toolkit";
    build.compiler = command + Arguments{"-std=c++20",
                                         "-O3",
                                         "-lineinfo",
                                         "--extended-lambda",
                                         "--expt-relaxed-constexpr",
                                         "-Xcompiler",
                                         "-gdwarf-4,-g1,-pthread,-fsigned-char"};
    build.language = {"-x", "cu"};
    build.host_prefix = "-Xcompiler=";
    build.failure_name = "nvcc";
    build.precompiled = [] { return std::nullopt; };
    build.stamped = {host};
    build.linker = command + Arguments{"-Xcompiler", "-no-pie"};
    build.linker_prefix = "-Xlinker=";
    build.linker_options = each_of(
        "cudaMalloc;cudaMallocAsync;cudaFree;cudaFreeAsync;cudaMemcpy;cudaMemcpyAsync;"
        "cudaLaunchKernel;cudaLaunchKernelExC;__cudaLaunchKernel",
        "--wrap=");
    build.variables = {"CUDA_MODULE_LOADING=EAGER"};
    build.devices = device_files();
    build.counters = {cuda_counter::peak_bytes};
    return build;
}

/// Throws MachineError unless a kernel gets as far as `proof` asks.
void prove(const Assignment& assignment, const Build& build, Proof proof) {
    const Card card = proof == Proof::runs ? find_card().value_or(Card()) : Card();
    const std::string recipe =
        toolchain_stamp(build.compiler, build.stamped) + card.id + stamp(card.driver);
    cached("sound-toolkits", recipe, [&](const fs::path&) {
        Assignment blank;
        blank.course_root = assignment.course_root;
        blank.technologies = assignment.technologies;
        Plan plan = plain_plan(blank);
        plan.known_good = {known_good_kernel};
        plan.timed_device = card.id;
        admit_toolkit(plan.admitted);
        const Workspace workspace(plan.admitted, {});
        const Builder builder(blank, plan, workspace);
        if (proof == Proof::runs) {
            require_working_harness(builder, build, {});
        } else {
            std::ignore = builder.compile_known_good(build);
        }
    });
}

/// The line of a failure that says most.
std::string gist_of(std::string_view failure) {
    const std::vector<std::string_view> lines = split(failure, '\n');
    const auto telling = std::ranges::find_if(lines, [](std::string_view line) {
        return mentions(line, "fatal") || mentions(line, "rror");
    });
    return excerpt(trim(telling != lines.end() ? *telling : lines.back()), 150);
}

}  // namespace

std::optional<fs::path> find_nvcc() {
    if (auto in_path = find_program("nvcc")) {
        return in_path;
    }
    const fs::path home = environment_variable("CUDA_HOME").value_or("/usr/local/cuda");
    const fs::path nvcc = home / "bin" / "nvcc";
    return ::access(nvcc.c_str(), X_OK) == 0 ? std::optional(nvcc) : std::nullopt;
}

void admit_toolkit(Admitted& admitted) {
    // Schedulers hand out the cards through these.
    admitted.variables += {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"};
    if (const auto nvcc = find_nvcc()) {
        admitted.paths.insert(admitted.paths.end(), {prefix_of(*nvcc), "/etc/nvcc.profile"});
        std::ranges::transform(host_compilers(), std::back_inserter(admitted.paths), prefix_of);
        if (const auto& card = find_card()) {
            admitted.paths.push_back(card->driver.parent_path());
        }
    }
}

Build device_build() {
    return {.probes = {runtime_directory() / "include/grader/technologies/cuda/driver/probe.cu"},
            .timeout_advice = " It may be on the host, around kernels that make no progress."};
}

Toolkit find_toolkit(const Assignment& assignment, int architecture, Proof proof) {
    const std::optional<fs::path> nvcc = find_nvcc();
    if (!nvcc) {
        return {std::nullopt, "nvcc is not installed"};
    }
    std::string name = "nvcc";
    std::string gist;
    for (const fs::path& host : host_compilers()) {
        try {
            // As in "tools, release 13.0, V13.0.88".
            name = fmt::format("nvcc {}", between(ask_tool({*nvcc, "--version"}), "release ", ","));
            Build build = nvcc_build(*nvcc, host, architecture);
            prove(assignment, build, proof);
            return {std::move(build),
                    host == host_compiler() ? name : name + " with " + host.filename().string()};
        } catch (const MachineError& error) {
            if (tells_of_trouble(error.what()) || mentions(error.what(), "busy or unavailable")) {
                throw;
            }
            gist = gist.empty() ? gist_of(error.what()) : gist;
        }
    }
    return {std::nullopt, fmt::format("{} cannot make a C++20 kernel work on sm_{} here ({})", name,
                                      architecture, gist)};
}

}  // namespace strand::cuda
