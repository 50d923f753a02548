// The GPU backend without a GPU: programs/ has stand-ins for the driver and the toolkit, which
// answer with what the real ones printed on an H100.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "grader/apps/release/test_course.hpp"
#include "grader/technologies/cuda/compute_sanitizer.hpp"

namespace strand::cuda {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

const fs::path programs = testing::source_directory() / "grader/technologies/cuda/programs";

std::string message_for(const std::string& recording) {
    const fs::path file = programs / "toolkit/recorded" / ("sanitizer-" + recording + ".txt");
    return diagnose_device_access(read_file(file))
        .value_or(Diagnosis{Verdict::pass, "none"})
        .message;
}

TEST(ComputeSanitizer, IsToldWithLineThreadAndCause) {
    EXPECT_EQ(message_for("global-write"),
              "solution.cu:6: invalid __global__ write of size 4 bytes by thread (31,0,0) in block "
              "(0,0,0), found by compute-sanitizer. Check the indices there.");
    EXPECT_THAT(
        message_for("shared-access"),
        HasSubstr("solution.cu:10: invalid __shared__ write of size 4 bytes by thread (0,"));
    EXPECT_THAT(message_for("misaligned"), AllOf(HasSubstr("solution.cu:15"), HasSubstr("casts")));
    EXPECT_EQ(message_for("none"), "none");
}

class GpuBackend : public testing::CourseCopy {
protected:
    GpuBackend() {
        expect(0, ".", "strand init mine --empty; cd mine; strand new lab --uses cuda");
    }

    /// Checks baseline with `addition` at its end, and returns what was printed.
    std::string check(int status, const std::string& tools, const std::string& addition = "") {
        write("solution.cu", read_file(at("mine/reference/lab/baseline.cu")) + addition);
        std::string printed = expect(
            status, "mine",
            fmt::format("export PATH='{}':$PATH LD_LIBRARY_PATH=$BUILD/recorded_driver {}; strand "
                        "check lab --solution ../solution.cu --no-timing --json ../report.json",
                        (programs / tools).string(), card));
        report = nlohmann::json::parse(read_file(at("report.json")));
        return printed;
    }

    std::string card;
    nlohmann::json report;
};

const std::string beyond_the_simulator =
    "#ifndef ON_CARD\n__global__ void wait() { asm(\"nanosleep.u32 1;\"); }\n#endif\n";

TEST_F(GpuBackend, MarksOnTheCardAndNamesItsTools) {
    check(0, "toolkit/bin",
          "#if __CUDA_ARCH__ >= 800\n#define FAST\n#else\n#define SLOW\n#endif\n");
    EXPECT_EQ(report["backend"], "gpu");
    EXPECT_EQ(report["score"], 60);
    EXPECT_THAT(report.dump(), ::testing::Not(HasSubstr("other code")));
    EXPECT_THAT(report.dump(), AllOf(HasSubstr("NVIDIA H100"), HasSubstr("nvcc 13.0")));
}

TEST_F(GpuBackend, TheSimulatorFindsWhatTheCardLetsPass) {
    check(1, "toolkit/bin", R"(
        #ifndef ON_CARD
        __device__ int shared_cell;
        __global__ void collide() { shared_cell = threadIdx.x; }
        const int launched = (collide<<<1, 64>>>(), 0);
        #endif
    )");
    EXPECT_EQ(report["verdict"], "race");
    EXPECT_THAT(report["flags"].dump(), HasSubstr("gives the simulator build other code"));
}

TEST_F(GpuBackend, ComputeSanitizerStandsInForTheSimulator) {
    check(0, "toolkit/bin", beyond_the_simulator);
    EXPECT_THAT(report["flags"].dump(), HasSubstr("compute-sanitizer checked it instead"));

    EXPECT_THAT(check(1, "toolkit/bin",
                      beyond_the_simulator + "const char* fault = \"replay:global-write\";\n"),
                HasSubstr("solution.cu:6: invalid __global__ write"));
    EXPECT_EQ(report["verdict"], "memory-error");
}

TEST_F(GpuBackend, AnUnusableToolkitMeansTheSimulatorAndTheReason) {
    check(0, "old_toolkit/bin");
    EXPECT_EQ(report["backend"], "sim");
    EXPECT_EQ(report["score"], 60);
    EXPECT_THAT(report.dump(), HasSubstr("nvcc 11.8 cannot make a C++20 kernel work"));

    card = "STRAND_TEST_CARD=61";
    check(0, "toolkit/bin");
    EXPECT_EQ(report["backend"], "sim");
    EXPECT_THAT(report.dump(), HasSubstr("Unsupported gpu architecture"));
}

TEST_F(GpuBackend, AnOlderHostCompilerIsFoundForAnOlderNvcc) {
    check(0, "toolkit/picky");
    EXPECT_EQ(report["backend"], "gpu");
    EXPECT_THAT(report.dump(), HasSubstr("nvcc 13.0 with g++-10"));
}

}  // namespace
}  // namespace strand::cuda
