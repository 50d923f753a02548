// What strand-simcc refuses, and whom it blames.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <map>

#include "grader/sim/compiler/diagnostics.hpp"
#include "grader/sim/compiler/refusal.hpp"
#include "grader/sim/compiler/rewriter.hpp"
#include "grader/sim/testing.hpp"

namespace strand::sim::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Completed compile(const std::string& code, const Strings& flags = {}) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "my file.cu", code + "\nint main() {}\n");
    return Program({folder.path() / "my file.cu"}, flags).build();
}

/// Returns the messages.
std::string expect_refusal(const std::string& code, CompilerStatus status, const Strings& phrases) {
    const Completed done = compile(code);
    EXPECT_EQ(done.status, static_cast<int>(status)) << code << '\n' << done.output;
    for (const std::string& phrase : phrases) {
        EXPECT_THAT(done.output, HasSubstr(phrase)) << code;
    }
    return done.output;
}

TEST(Compiler, RefusesHostFunctionsAndVariablesInDeviceCode) {
    expect_refusal(R"(int helper(int x) { return x; }
        template <class T> T twice(T x) { return x + x; }
        struct Box { int get() const { return 1; } static int count; };
        constexpr int square(int x) { return x * x; }
        int limit = 5, *pointer;
        const int table[] = {1, 2};
        __global__ void k(int* p, Box box) {
            p[0] = helper(1);
            p[1] = twice(2);
            p[2] = box.get();
            p[3] = square(p[0]);
            p[4] = limit;
            p[5] = table[p[0]];
            p[6] = Box::count;
        }
        auto f = [] __device__(int i) { return pointer[i]; };)",
                   CompilerStatus::wrong_code,
                   {"my file.cu:8: error: 'int helper(int)' is a host function", ":9: error",
                    ":10: error", ":11: error", ":12: error: 'limit' is a host variable",
                    ":13: error", ":14: error", ":16: error: 'pointer'"});
    expect_refusal(R"(__global__ void k(int* p) {
            p[0] = rand();
            p[1] = std::max(p[0], 1);
            std::vector<int> v;
            p[2] = std::numeric_limits<int>::max();
        }
        constexpr int tile = 4;
        __global__ void last(int* p) { *p = std::min(tile, *p); })",
                   CompilerStatus::wrong_code,
                   {":2: error: 'rand'", ":3: error: 'std::max'", ":4: error", ":5: error",
                    ":8: error: std::min takes a reference to 'tile'"});
}

TEST(Compiler, AcceptsWhatOnlyLooksLikeHostCode) {
    const std::string code = R"(#include <algorithm>
        #include <vector>
        int scale(float) { return 1; }
        __device__ int scale(int x) { return x; }
        int count = 0, sized[4];
        const int step(2);
        constexpr int sizes[] = {4, 8};
        constexpr int square(int x) { return x * x; }
        struct Host { int size() const { return 0; } std::vector<int> v; };
        struct View { View() = default; __device__ int size() const; int n = 0; };
        __device__ int View::size() const { return n; }
        template <class F> __device__ int use(F rand) { return rand(); }
        __global__ void k(int* p, int count, View view) {
            __shared__ int tile[sizes[1]];
            const View copy = view;
            const auto time = [=] { return step; };
            tile[0] = scale(count) + sizeof(sized) + copy.size() + use(time) + time() + std::abs(count);
            p[0] = std::min(tile[0], square(count)) + std::min(+step, count) + std::min(step, 1);
        })";
    const Completed relaxed = compile(code, {"--expt-relaxed-constexpr"});
    EXPECT_TRUE(relaxed.succeeded()) << relaxed.output;
    EXPECT_THAT(compile(code).output,
                ::testing::MatchesRegex("([^\n]*:18: error: 'std::min'[^\n]*\n)+"));
}

TEST(Compiler, NamesWhatTheSimulatorLacks) {
    const std::pair<const char*, const char*> cases[] = {
        {"__device__ void f(int x) {\n asm(\"shfl.sync.up.b32 %0, %0, 1, 0, -1;\" : \"+r\"(x)); }",
         ":2: unsupported: the simulator does not support inline PTX with `shfl.sync.up.b32`. "
         "Instead, use __shfl_sync()"},
        {"__global__ void k() { k<<<1, 1>>>(); }", "dynamic parallelism"},
        {"__global__ void k(cudaTextureObject_t t) {}", "cudaTextureObject_t"},
        {"__device__ float f(long t) { return tex2D<float>(t, 0, 0); }",
         "tex2D. Instead, use memory"},
        {"void f() { cudaGraph_t graph; }", "cudaGraph_t"},
        {"int f(cudaDeviceProp p) { return p.maxTexture1D; }", "cudaDeviceProp::maxTexture1D"},
        {"#include <mma.h>", "<mma.h>. Instead"},
        {"template <class T> __global__ void k(T n) { ++n; }\n"
         "void f(int n) { k<int><<<1, 1>>>(n); k<int&><<<1, 1>>>(n); }",
         "a reference in only some instances"},
        {"#include <curand_kernel.h>", "curand_kernel.h"},
        {"#ifdef __CUDA_ARCH__\nconst int n = 1;\n#else\nconst int n = 2;\n#endif\nint f() { "
         "return n; }",
         "__CUDA_ARCH__"}};
    for (const auto& [code, name] : cases) {
        expect_refusal(code, CompilerStatus::unsupported, {name, "strand check --remote"});
    }
}

TEST(Compiler, BlamesTheCodeForItsOwnMistakes) {
    const std::pair<const char*, const char*> cases[] = {
        {"void f(int* p) {\n cudaMaloc(&p, 4); }", "my file.cu:2: error: 'cudaMaloc'"},
        {"#include <no_such_header.h>", "no_such_header.h"},
        {"__global__ void k() {}\nvoid f() { k<<<1, 1>>(); }",
         ":2: error: a launch must look like"},
        {"__global__ void k() { __shared__ int n = 0; }", "cannot have an initializer"},
        {"__global__ void k() { __shared__ int large[20000]; }", "48 KB"},
        {"__global__ void k(size_t* p) { atomicAdd(p, 1); }", "atomicAdd"},
        {"void f(int* p) { cudaMalloc(p, 4); }", "cudaMalloc"},
        {"void missing(); int unused = (missing(), 0);", "undefined reference"}};
    for (const auto& [code, phrase] : cases) {
        EXPECT_THAT(expect_refusal(code, CompilerStatus::wrong_code, {phrase}),
                    Not(HasSubstr(gap_mark)));
    }
}

TEST(Compiler, SaysWhereAnErrorMayBeItsOwnGap) {
    expect_refusal(
        "#include <cub/device/device_scan.cuh>\nint n = cub::DeviceScan::InclusiveSum(1);",
        CompilerStatus::wrong_code,
        {"my file.cu:2" + std::string(gap_mark) + "cub::DeviceScan::InclusiveSum\n"});
}

TEST(Compiler, LeavesToTypesWhatTokensCannotTell) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "types.cu", R"(
        template <class T> constexpr int width = 8 * sizeof(T);
        constexpr int N = 3;
        __device__ int first(N), second(N * N);
        struct Tally { int n; __device__ Tally& operator<<=(int more) { n += more; return *this; } };
        __global__ void k(int& result, int half, int parts) {
            __shared__ int value;
            value = 1;
            decltype(value) copy = value;
            ++copy;
            unsigned bit = 1;
            bit <<= 2 * half;
            Tally tally{1};
            tally <<= 2 * half;
            printf("%x %u %d %d %d %d ", bit - 1, 5U << 32 / parts, width<int> > half, value,
                   first + second, tally.n);
            result = 7;
        }
        int main() {
            int* managed;
            cudaMallocManaged(&managed, sizeof(int));
            k<<<1, 1>>>(*managed, 16, 1);
            cudaDeviceSynchronize();
            printf("%d", *managed);
            cudaFree(managed);
        })");
    const Simulation run = Program({folder.path() / "types.cu"}).simulate();
    EXPECT_EQ(run.output, "ffffffff 0 1 1 12 33 7");
    EXPECT_EQ(render_findings(run.results.findings), "");
}

TEST(Compiler, LeavesToTheRunWhatOnlyThatCanTell) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "late.cu", R"(struct Bits { unsigned low : 5; };
        __global__ void k(int n) { Bits bits{1}; bits.low <<= n; printf("%d %d ", bits.low, 1 << 16 * n); }
        struct Twice { int operator()(int x) const { return 2 * x; } };
        extern "C" void* dlopen(const char*, int); __global__ void show(int& n) { printf("%d", n); }
        int main(int count, char** words) {
            const auto add = [=](int x) { return x + 1; };
            printf("%d ", add(Twice()(1)));
            if (*words[1] == 's') { k<<<1, 1>>>(2); k<<<1, 1>>>(32); }
            if (*words[1] == 'f') strand::sim::launch_each("library", 1, Twice());
            if (*words[1] == 'l') strand::sim::launch_each("library", 1, add);
            if (*words[1] == 'd' && dlopen("libm.so.6", 1)) dlopen("libcuda.so.1", 1);
            if (*words[1] == 'r') show<<<1, 1>>>(count);
        })");
    const Program program({folder.path() / "late.cu"});
    ASSERT_TRUE(program.build().succeeded()) << program.build().output;
    const std::tuple<const char*, const char*, const char*> cases[] = {
        {"shift", "3 4 0 ", ":2: unsupported"},
        {"functor", "3 ", ":3: launch"},
        {"reference", "3 ", ":4: wrong-memory"},
        {"lambda", "3 ", ":6: launch"},
        {"driver", "3 ", ":11: unsupported: the simulator does not support loading libcuda.so.1"}};
    for (const auto& [scenario, output, finding] : cases) {
        const Simulation run = program.simulate(scenario);
        EXPECT_THAT(run.output, ::testing::StartsWith(output));
        EXPECT_EQ(run.results.findings.size(), 1);
        EXPECT_THAT(render_findings(run.results.findings), HasSubstr(finding));
    }
}

TEST(Compiler, RefusesWhatOnlyALaterCardHas) {
    const std::pair<const char*, int> features[] = {
        {"atomicAdd((float2*)p, float2{});", 90},
        {"__reduce_add_sync(1, *p);", 80},
        {"__match_any_sync(1, *p);", 70},
        {"__nanosleep(1);", 70},
        {"atomicCAS((unsigned short*)p, 0, 1);", 70},
        {"cg::coalesced_threads().match_any(*p);", 70},
        {"cg::labeled_partition(cg::coalesced_threads(), *p);", 70},
        {"__dp4a(*p, 1, 1);", 61},
        {"atomicAdd((double*)p, 1.0);", 60},
        {"atomicMin_block(p, 1);", 60},
        {"cuda::atomic_ref<int>(*p).load();", 60}};
    // Each card has features that it is the last to lack, or the first to have. The precompiled
    // header is another card's, and must not let them in.
    const std::map<int, int> next_card = {{52, 60}, {60, 61}, {61, 70}, {70, 0},
                                          {75, 80}, {80, 0},  {89, 90}, {90, 0}};
    for (const auto& [card, next] : next_card) {
        std::string code =
            "#include <cooperative_groups.h>\n#include <cuda/atomic>\n"
            "namespace cg = cooperative_groups; __global__ void k(int* p) {\n";
        std::string errors;
        for (int line = 4; const auto& [use, least] : features) {
            code += std::string(least <= std::max(card, next) ? use : "") + '\n';
            if (least == next) {
                errors += fmt::format(
                    "[^\n]*cu:{}: error: '[^\n]*' needs a card of sm_{} or later, and this code is "
                    "built for sm_{}[^\n]*\n",
                    line, least, card);
            }
            ++line;
        }
        const Completed done = compile(code + '}', {"--arch=" + std::to_string(card)});
        EXPECT_EQ(done.status, static_cast<int>(errors.empty() ? CompilerStatus::success
                                                               : CompilerStatus::wrong_code));
        EXPECT_THAT(done.output, ::testing::MatchesRegex(errors)) << card;
    }
    // The preprocessor refuses this one, before any other is seen.
    const std::string constant = "__global__ void k(const __grid_constant__ int) {}";
    EXPECT_TRUE(compile(constant, {"--arch=70"}).succeeded());
    EXPECT_THAT(compile(constant, {"--arch=61"}).output, HasSubstr("needs a card of sm_70"));
    const std::string cluster = "__global__ void __launch_bounds__(64, 1, 2) k() {}";
    EXPECT_TRUE(compile(cluster).succeeded());
    EXPECT_THAT(compile(cluster, {"--arch=89"}).output, HasSubstr("three for a card of sm_90"));
    EXPECT_EQ(compile("", {"--arch=7.5"}).status, static_cast<int>(CompilerStatus::bad_usage));
}

TEST(Compiler, BuildsForTheCardThatItIsGiven) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "card.cu", R"(
        #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
        __device__ int __reduce_add_sync(unsigned, int) { return -1; }
        #endif
        __global__ void k() {
        #ifdef __CUDA_ARCH__
            printf("%d %d ", __CUDA_ARCH__, __reduce_add_sync(1, 5));
        #endif
        }
        int main() {
            k<<<1, 1>>>();
            cudaDeviceSynchronize();
            cudaDeviceProp card;
            int minor = 0;
            cudaGetDeviceProperties(&card, 0);
            cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0);
            printf("%d.%d %d %zu %d", card.major, card.minor, minor, card.sharedMemPerBlockOptin >> 10,
                   cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 70000));
        })");
    const auto output = [&](const Strings& flags) {
        return Program({folder.path() / "card.cu"}, flags).simulate().output;
    };
    EXPECT_EQ(output({}), "900 5 9.0 0 227 0");
    EXPECT_EQ(output({"--arch=75"}), "750 -1 7.5 5 64 1");
    EXPECT_EQ(output({"--arch=120"}), "1200 5 12.0 0 99 0");
}

TEST(Compiler, SpeaksOfNoLambdaForATypoInAKernel) {
    const std::string output = compile("__global__ void k(int* p) { *p = threadidx.x; }").output;
    EXPECT_THAT(output, HasSubstr("did you mean 'threadIdx'"));
    EXPECT_THAT(output, Not(HasSubstr("lambda")));
}

TEST(Compiler, PointsOnlyAtWhatItMeansAndQuotesNoneOfItsOwnMacros) {
    const std::string output = compile(R"(#define ONE 1000000
__global__ void k(int* p) {
    p[0] = first;  // A comment.
    for (int i = 0; i < second; ++i) {}
    p[ONE] = third;
    atomicMax(p[0], 1);
}
void host(int second) {
    for (int i = 0; i < second; ++i) {}
})")
                                   .output;
    EXPECT_THAT(output, HasSubstr("    3 |     p[0] = first;  // A comment.\n"
                                  "      |            ^~~~~\n"));
    EXPECT_THAT(output, HasSubstr("    4 |     for (int i = 0; i < second; ++i) {}\n/"));
    EXPECT_THAT(output, HasSubstr("    5 |     p[ONE] = third;\n/"));
    EXPECT_THAT(output, HasSubstr("int atomicMax(int*, int)"));
    EXPECT_THAT(output, Not(HasSubstr("STRAND_SIM")));
    EXPECT_THAT(output, Not(HasSubstr("included from")));
}

TEST(Compiler, BlamesTheMachineForAMissingOrKilledCompiler) {
    EXPECT_EQ(compile("", {"--cxx", "/no/such/g++"}).status,
              static_cast<int>(CompilerStatus::machine_failed));
    const auto judge = [](const std::string& output) {
        blame(1, read_messages(output), output, 90);
    };
    EXPECT_THROW(judge("g++: fatal error: Killed signal terminated program cc1plus\n"),
                 MachineError);
    EXPECT_THROW(judge("virtual memory exhausted: Cannot allocate memory\n"), MachineError);
    EXPECT_THROW(judge("a.cu:1: error: #error Killed signal terminated program\n"), CompileError);
}

TEST(Compiler, NeedsNoHeaderOfTheToolkit) {
    const TemporaryDirectory folder;
    const fs::path list = folder.path() / "headers.d";
    const Completed done =
        compile("#include <cuda.h>\n#include <cub/cub.cuh>\n#include <cooperative_groups.h>",
                {"-MD", "-MF" + list.string()});
    ASSERT_TRUE(done.succeeded()) << done.output;
    EXPECT_THAT(read_file(list), HasSubstr("cuda_sim/cub/cub.cuh"));
    EXPECT_THAT(read_file(list), Not(HasSubstr("/usr/local/cuda")));
}

TEST(Rewriter, KeepsEveryLineInPlaceOrRefusesWhateverItIsGiven) {
    const Strings pieces = {"__global__",
                            "__device__",
                            "__host__",
                            "__shared__",
                            "__launch_bounds__",
                            "void",
                            "k",
                            "static",
                            "struct",
                            "template",
                            "operator",
                            "for",
                            "do",
                            "while",
                            "cudaLaunchKernel",
                            "asm",
                            "decltype",
                            "<<=",
                            "\"not.b32 %0, [%1;\"",
                            "<<<",
                            ">>>",
                            "<<",
                            "<",
                            ">",
                            "(",
                            ")",
                            "()",
                            "{",
                            "}",
                            "[",
                            "]",
                            ";",
                            ",",
                            "=",
                            "&",
                            "*",
                            "::",
                            ":",
                            "1",
                            "\"",
                            "\n",
                            "__global__ void k() {",
                            "k<<<1, 1>>>()",
                            "__shared__ int s[2];"};
    EXPECT_TRUE(rc::check([&] {
        std::string code = "# 1 \"a.cu\"\n";
        for (const std::string& piece : *rc::gen::container<Strings>(rc::gen::elementOf(pieces))) {
            code += piece + ' ';
        }
        code += "\nlast_word";
        try {
            Translation unit(merge_passes(code, code));
            const std::string text = rewrite(unit);
            const Source result(text.substr(0, text.rfind("last_word") + 1));
            const Source original(code);
            RC_ASSERT(result[result.end() - 1].line == original[original.end() - 1].line);
        } catch (const CompileError&) {
            RC_SUCCEED("refused");
        } catch (const Unsupported&) {
            RC_SUCCEED("refused");
        }
    }));
}

}  // namespace
}  // namespace strand::sim::testing
