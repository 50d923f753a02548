#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/testing.hpp"
#include "grader/support/text.hpp"

namespace strand::sim::testing {
namespace {

using ::testing::HasSubstr;

const fs::path library = source_directory() / "grader/sim/library";
const fs::path built_runtime = STRAND_BINARY_DIR "/runtime";

/// NAME.out is what NAME.cu printed on an H100 or H200, compiled by CUDA 13.0.
void expect_the_cards_output(const std::string& name, const fs::path& runtime = built_runtime) {
    const Program program({library / "programs" / (name + ".cu")}, {},
                          runtime / "bin/strand-simcc");
    ASSERT_TRUE(program.build().succeeded()) << program.build().output;
    const Simulation outcome = program.simulate();
    EXPECT_EQ(render_findings(outcome.results.findings), "");
    EXPECT_EQ(outcome.output, read_file(library / "programs" / (name + ".out")));
}

TEST(SimulatedLibraries, IntrinsicsMatchTheCard) {
    expect_the_cards_output("intrinsics");
}

TEST(SimulatedLibraries, CollectivesMatchTheCard) {
    expect_the_cards_output("collectives");
}

TEST(SimulatedLibraries, CubDeviceCallsMatchTheCard) {
    expect_the_cards_output("cub_device");
}

TEST(SimulatedLibraries, HalvesBarriersLargeTilesAndPtxMatchTheCard) {
    expect_the_cards_output("extensions");
}

TEST(SimulatedLibraries, ThrustMatchesTheCard) {
    expect_the_cards_output("thrust");
}

TEST(SimulatedLibraries, TheToolkitsThrustMatchesTheCard) {
    const fs::path thrust = "/usr/local/cuda/include/cccl";
    if (!fs::exists(thrust / "thrust")) {
        GTEST_SKIP() << "CUDA 13's Thrust is not in " << thrust;
    }
    const TemporaryDirectory folder;
    const fs::path runtime = folder.path() / "runtime";
    for (const char* file : {"bin/strand-simcc", "lib/strand_sim_runtime.o"}) {
        fs::create_directories((runtime / file).parent_path());
        fs::copy(built_runtime / file, runtime / file);
    }
    fs::create_directories(runtime / "include");
    fs::copy(library / "../include", runtime / "include/cuda_sim", fs::copy_options::recursive);
    const Completed configured =
        run({{STRAND_CMAKE, "-DSTRAND_THRUST_DIR=" + thrust.string(),
              "-DSTRAND_RUNTIME=" + runtime.string(), "-P", library / "Headers.cmake"}});
    ASSERT_TRUE(configured.succeeded()) << configured.output;
    expect_the_cards_output("thrust", runtime);
}

TEST(SimulatedLibraries, EachMistakeIsFoundAtItsLine) {
    const fs::path source = library / "programs/faults.cu";
    const Program program({source});
    ASSERT_TRUE(program.build().succeeded()) << program.build().output;
    const std::string text = read_file(source);
    int line = 0;
    int mistakes = 0;
    for (const std::string_view code : split(text, '\n')) {
        ++line;
        const std::size_t comment = code.rfind("  // ");
        const auto words =
            split(comment == std::string_view::npos ? "" : code.substr(comment + 5), ' ');
        if (words.size() != 3 || words[1] != "is") {
            continue;
        }
        ++mistakes;
        const Results results = program.simulate(std::string(words[0])).results;
        const Finding* const fault = results.first_fault();
        EXPECT_TRUE(fault != nullptr && fault->kind == words[2] && fault->file == source &&
                    fault->line == line)
            << words[0] << " should be " << words[2] << " at line " << line << ", but gave:\n"
            << render_findings(results.findings);
    }
    EXPECT_EQ(mistakes, 24);
}

TEST(SimulatedLibraries, TheHeadersThatTheBuildWritesServeAProgram) {
    const TemporaryDirectory folder;
    std::string code;
    for (const char* header :
         {"cuda.h", "cuda_profiler_api.h", "device_atomic_functions.h", "device_functions.h",
          "device_launch_parameters.h", "driver_types.h", "math_functions.h", "vector_functions.h",
          "cuda_bf16.h", "cuda/std/atomic", "cuda/std/limits", "thrust/host_vector.h",
          "thrust/system/cuda/vector.h"}) {
        code += std::string("#include <") + header + ">\n";
    }
    write_file(folder.path() / "headers.cu", code + R"(int main() {
        const thrust::host_vector<int> on_host{3, 7};
        const thrust::cuda::vector<int> on_device(on_host);
        const cuda::std::atomic<int> sum = thrust::reduce(on_device.begin(), on_device.end());
        printf("%d %d %d", CUDA_VERSION, sum.load(), make_int3(4, 5, 6).z);
        printf(" %g %g", float(cuda::std::numeric_limits<half>::lowest()),
               1 / float(cuda::std::numeric_limits<nv_bfloat16>::epsilon()));
    })");
    const Program program({folder.path() / "headers.cu"});
    ASSERT_TRUE(program.build().succeeded()) << program.build().output;
    EXPECT_EQ(program.simulate().output, "13000 10 6 -65504 128");
}

TEST(SimulatedLibraries, WhatIsMissingIsRefusedByName) {
    const std::pair<const char*, const char*> cases[] = {
        {"#include <cub/device/device_memcpy.cuh>", "device_memcpy.cuh"},
        {"#include <cuda/pipeline>",
         "refused.cu:1: unsupported: the simulator does not support <cuda/pipeline>"},
        {"#include <cub/cub.cuh>\nauto status = cub::DeviceHistogram::MultiHistogramEven<4, 3>();",
         "support cub::DeviceHistogram::MultiHistogramEven"},
        {"#include <cub/block/block_load.cuh>\ncub::BlockStore<int, 32, 1> store;",
         "cub::BlockStore"}};
    for (const auto& [code, name] : cases) {
        const TemporaryDirectory folder;
        write_file(folder.path() / "refused.cu", code);
        const Completed compilation = Program({folder.path() / "refused.cu"}).build();
        EXPECT_EQ(compilation.status, static_cast<int>(CompilerStatus::unsupported))
            << compilation.output;
        EXPECT_THAT(compilation.output, HasSubstr(name));
    }
}

}  // namespace
}  // namespace strand::sim::testing
