// `strand sim`, as a user runs it.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "grader/sim/command.hpp"
#include "grader/support/files.hpp"
#include "grader/support/process.hpp"
#include "grader/support/testing.hpp"

namespace strand::sim {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class SimCommand : public ::testing::Test {
protected:
    Completed simulate(const std::string& code, const std::vector<std::string>& arguments = {}) {
        write_file(source, code);
        Command command{
            {testing::strand_program(), "sim", source.filename(), "--json", "out.json", "--"},
            folder.path()};
        command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
        return run(command);
    }

    /// Without its white space between tokens.
    [[nodiscard]] std::string json() const {
        std::string text = read_file(folder.path() / "out.json");
        std::erase(text, '\n');
        for (std::size_t at = 0; (at = text.find("  ")) != std::string::npos;) {
            text.erase(at, 2);
        }
        return text;
    }

    TemporaryDirectory folder;
    fs::path source = folder.path() / "mein übung.cu";
};

// As Notepad saves it: a byte-order mark and CRLF.
const std::string fill_program =
    "\xef\xbb\xbftemplate <int Step> __global__ void fill(int* p) {\r\n"
    "    p[Step * threadIdx.x] = 1;\r\n"
    "}\r\n"
    "int main(int, char** arguments) {\r\n"
    "    int* p; cudaMalloc(&p, 256); printf(\"%s\\n\", arguments[1]);\r\n"
    "    fill<2><<<1, atoi(arguments[1])>>>(p); cudaFree(p);\r\n"
    "}";

TEST_F(SimCommand, PassesOutputThroughAndCountsACorrectProgram) {
    const Completed done = simulate(fill_program, {"32"});
    EXPECT_EQ(done.status, 0);
    EXPECT_THAT(done.output, StartsWith("32\nMemory traffic"));
    EXPECT_THAT(json(), StartsWith(R"({"format": 1,"findings": [],)"));
    EXPECT_THAT(json(), HasSubstr(R"("name": "fill<2>","launches": 1,"global_load_requests": 0,)"
                                  R"("global_load_sectors": 0,"global_store_requests": 1,)"
                                  R"("global_store_sectors": 8,"shared_load_wavefronts": 0,)"
                                  R"("shared_store_wavefronts": 0})"));
}

TEST_F(SimCommand, AFindingGivesStatusOne) {
    const Completed done = simulate(fill_program, {"33"});
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.output,
                HasSubstr(".cu:2: out-of-bounds: in kernel `fill<2>`, thread 32 of block 0"));
    EXPECT_THAT(json(), HasSubstr(R"({"kind": "out-of-bounds","file": ")" + source.string() +
                                  R"(","line": 2,)"));
}

TEST_F(SimCommand, UnsupportedCodeGivesStatusThreeAndACompileErrorOne) {
    EXPECT_EQ(simulate("\n__global__ void k() { asm(\"exit;\"); }").status, 3);
    EXPECT_THAT(json(), HasSubstr(R"({"kind": "unsupported","file": ")" + source.string() +
                                  R"(","line": 2,)"));
    const Completed done = simulate("__global__ void k() { oops; }");
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.output, HasSubstr("'oops' was not declared"));
}

// It stands for a missing overload, and spares nvcc the time that CUB's headers take.
const std::string gap = "#ifdef STRAND_SIMULATOR\nint n = std::abs(1, 2);\n#endif\n";

TEST_F(SimCommand, WhatOnlyTheSimulatorRefusesIsNotBlamedOnTheCode) {
    const Completed simulated = simulate(gap);
    ::testing::internal::CaptureStderr();
    EXPECT_EQ(run_command({source, {}, {}, "true"}), 3);
    EXPECT_EQ(run_command({source, {}, {}, "false"}), 1);
    EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr("nvcc accepts this code"));

    // Whether or not this machine has nvcc, the two commands must agree.
    const bool has_nvcc = simulated.status == 3;
    const char* const remark = has_nvcc ? "nvcc accepts this code" : "the simulator may lack";
    EXPECT_THAT(simulated.output, HasSubstr(remark));

    const Completed checked = run({{testing::strand_program(), "check", "itemset-support",
                                    "--backend", "sim", "--case", "one-byte", "--solution", source},
                                   testing::source_directory()});
    EXPECT_THAT(checked.output, HasSubstr(has_nvcc ? "\nunsupported\n" : "\ncompile-error\n"));
    EXPECT_THAT(checked.output, HasSubstr(remark));
}

TEST_F(SimCommand, ExplainsACrashInAKernel) {
    const Completed done = simulate(
        "__global__ void k(int n) {\n printf(\"%d\", 7 / n); }\nint main() { k<<<1, 1>>>(0); }");
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.output, HasSubstr(".cu:2: note: in kernel `k`, thread 0 of block 0 divides"));
}

TEST_F(SimCommand, ComputesAlikeOnEveryProcessor) {
    const Completed done = simulate(R"(
        __global__ void k(char byte, float x) {
            printf("%d %g", byte, __fadd_rn(__fmul_rn(x, x), -16785408));
        }
        int main() { k<<<1, 1>>>(static_cast<char>(200), 4097); cudaDeviceSynchronize(); })");
    EXPECT_THAT(done.output, ::testing::StartsWith("-56 0"));  // A fused product would leave 1.
}

TEST_F(SimCommand, BadInputGivesStatusTwoAndLosesNothing) {
    EXPECT_EQ(run({{testing::strand_program(), "sim", source}}).status, 2);
    EXPECT_THAT(simulate(std::string("\xff\xfei\0", 4)).output, HasSubstr("Save it as UTF-8"));
    write_file(source, fill_program);
    EXPECT_EQ(run({{testing::strand_program(), "sim", source, "--json", source}}).status, 2);
    EXPECT_EQ(read_file(source), fill_program);
}

}  // namespace
}  // namespace strand::sim
