// `strand sim`, as a user runs it.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "grader/sim/command.hpp"
#include "grader/support/files.hpp"
#include "grader/support/process.hpp"
#include "grader/support/testing.hpp"

namespace strand::sim {
namespace {

using ::testing::AllOf;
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
const std::string gap =
    "#ifdef STRAND_SIMULATOR\nauto error = cudaEventRecord(nullptr, nullptr, 0);\n#endif\n";

TEST_F(SimCommand, WhatOnlyTheSimulatorRefusesIsNotBlamedOnTheCode) {
    write_file(source, gap);
    ::testing::internal::CaptureStderr();
    EXPECT_EQ(run_command({.sources = {source}, .nvcc = "true"}), 3);
    EXPECT_EQ(run_command({.sources = {source}, .nvcc = "false"}), 1);
    EXPECT_EQ(run_command({.sources = {source}}), 3);
    EXPECT_THAT(::testing::internal::GetCapturedStderr(),
                AllOf(HasSubstr("nvcc accepts this code"), HasSubstr("nvcc would tell"),
                      HasSubstr(".cu:2: unsupported: the simulator has only a part of "
                                "cudaEventRecord")));

    // Whether or not this machine has nvcc, the mark stays open.
    const Completed checked = run({{testing::strand_program(), "check", "itemset-support",
                                    "--backend", "sim", "--case", "one-byte", "--solution", source},
                                   testing::source_directory()});
    EXPECT_THAT(checked.output, AllOf(HasSubstr("\nunsupported\n"), HasSubstr("--remote")));
}

TEST_F(SimCommand, BuildsSeveralFilesAndPassesOtherWordsOn) {
    fs::create_directory(folder.path() / "my headers");
    write_file(folder.path() / "my headers/shared.h", "#include <cuda_runtime.h>\nint fetch();");
    write_file(source, R"(#include <shared.h>
        #include <driver_functions.h>
        #if defined(__DRIVER_TYPES_H__) && defined(__CUDA_RUNTIME_H__)
        __device__ int value = VALUE + cudaComputeModeProhibited;
        #endif
        int fetch() { int copy; cudaMemcpyFromSymbol(&copy, value, sizeof copy); return copy; })");
    // Only nvcc's own files have CUDA's `min` and `__CUDACC__`.
    write_file(folder.path() / "main.cpp", R"(#include <shared.h>
        #include <omp.h>
        #ifndef __CUDACC__
        int min(int, int) { return -1; }
        #endif
        int main(int count, char** words) {
            int sum = 0;
            #pragma omp parallel num_threads(2) reduction(+ : sum)
            sum += fetch() + omp_get_thread_num();
            printf("%d %d", sum, min(1, 2));
            for (int i = 1; i < count; ++i) printf(" %s", words[i]);
        })");
    const Completed done = run({{testing::strand_program(), "sim", "-I", "my headers", "-DVALUE=3",
                                 "main.cpp", "in.txt", source, "7", "--", "-n", "other.cu"},
                                folder.path()});
    EXPECT_EQ(done.status, 0);
    EXPECT_THAT(done.output, StartsWith("11 -1 in.txt 7 -n other.cu"));
}

TEST_F(SimCommand, GdbShowsAKernelsVariablesAndItsThread) {
    if (!find_program("gdb")) {
        GTEST_SKIP() << "gdb is not installed";
    }
    write_file(source, R"(__global__ void k(int factor) {
            __shared__ int tile[2];
            const int mine = factor * threadIdx.x;
            tile[threadIdx.x] = mine;
        }
        int main() { k<<<3, 2>>>(21); })");
    write_file(folder.path() / "typed",
               "break 4 if threadIdx.x == 1 && blockIdx.x == 2\nrun\n"
               "printf \"%d %d %d.\\n\", factor, mine, tile[0]\nquit\n");
    const Completed done =
        run({{"sh", "-c", R"("$0" sim --gdb "$1" <typed)", testing::strand_program(), source},
             folder.path()});
    if (mentions(done.output, "ptrace")) {
        GTEST_SKIP() << "gdb may not trace programs here";
    }
    EXPECT_THAT(done.output,
                AllOf(HasSubstr("[thread (1,0,0) of block (2,0,0)]"), HasSubstr("21 21 0.")));
}

TEST_F(SimCommand, ComputesAndCrashesAlikeOnEveryProcessor) {
    const Completed done = simulate(R"(__global__ void k(char byte, float x, int n) {
            printf("%d %g", byte, __fadd_rn(__fmul_rn(x, x), -16785408));
            printf("%d", 7 / n);
        }
        int main() { k<<<1, 1>>>(static_cast<char>(200), 4097, 0); })");
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.output, StartsWith("-56 0"));  // A fused product would leave 1.
    EXPECT_THAT(done.output, HasSubstr(".cu:3: note: in kernel `k`, thread 0 of block 0 divides"));
}

TEST_F(SimCommand, BadInputGivesStatusTwoAndLosesNothing) {
    EXPECT_EQ(run({{testing::strand_program(), "sim", source}}).status, 2);
    EXPECT_THAT(simulate(std::string("\xff\xfei\0", 4)).output, HasSubstr("Save it as UTF-8"));
    write_file(source, fill_program);
    EXPECT_EQ(run({{testing::strand_program(), "sim", source, "--json", source}}).status, 2);
    EXPECT_EQ(read_file(source), fill_program);
    for (const Arguments& more :
         {Arguments{source}, {"missing.cu"}, {"-I", "missing"}, {"-D", "=1"}}) {
        EXPECT_EQ(run({Arguments{testing::strand_program(), "sim", source} + more}).status, 2);
    }
}

}  // namespace
}  // namespace strand::sim
