#include "grader/core/run/diagnosis.hpp"

#include <gmock/gmock.h>

namespace strand {
namespace {

TEST(Timeout, InCudaPointsAtTheHostsLoopToo) {
    const auto message = [](bool uses_cuda) {
        return diagnose_limit(Exceeded::time, {.seconds = 30}, uses_cuda).message;
    };
    EXPECT_THAT(message(true), ::testing::EndsWith("kernels that make no progress."));
    EXPECT_THAT(message(false), ::testing::EndsWith("30 s. Look for a loop that never ends."));
}

TEST(Findings, OfOneKindAreToldOnceWithTheirOtherLines) {
    const std::string file = "/tmp/strand-submission/solution.cu";
    sim::Results results;
    results.findings = {{"race", file, 3, "harmless", true},
                        {"out-of-bounds", file, 7, "reads byte 40\nTest the index."},
                        {"out-of-bounds", file, 8, "writes byte 40\nTest the index."},
                        {"out-of-bounds", file, 8, "reads byte 40\nTest the index."},
                        {"race", file, 9, "two threads\nUse an atomic."},
                        {"leak", file, 2, "never freed"}};
    const Diagnosis diagnosis = diagnose_findings(results).value_or(Diagnosis());
    EXPECT_EQ(diagnosis.verdict, Verdict::memory_error);
    EXPECT_EQ(diagnosis.message,
              "solution.cu:7: out-of-bounds: reads byte 40\n"
              "    Test the index.\n"
              "    Also at solution.cu:8, perhaps from the same mistake.\n"
              "solution.cu:9: race: two threads\n"
              "    Use an atomic.");
}

TEST(OwnOutput, EndsAtAToolsReportAndNotAtTheSolutionsOwnRule) {
    const std::string own = "====================\nround 1";
    EXPECT_EQ(own_output(own + "\n"), own);
    EXPECT_EQ(own_output(own + "\n==================\nWARNING: ThreadSanitizer: data race\n"), own);
    EXPECT_EQ(own_output(std::string(65, '=') + "\n==7==ERROR: AddressSanitizer: SEGV\n"), "");
}

}  // namespace
}  // namespace strand
