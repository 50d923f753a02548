#include <gmock/gmock.h>

#include "grader/technologies/cuda/simulator.hpp"

namespace strand::cuda {
namespace {

TEST(Findings, OfOneKindAreToldOnceWithTheirOtherLines) {
    const std::string file = "/tmp/strand-submission/solution.cu";
    sim::Results results;
    results.findings = {{"race", file, 3, "harmless", true},
                        {"out-of-bounds", file, 7, "reads byte 40\nTest the index."},
                        {"out-of-bounds", file, 8, "writes byte 40\nTest the index."},
                        {"out-of-bounds", file, 8, "reads byte 40\nTest the index."},
                        {"race", file, 9, "two threads\nUse an atomic."},
                        {"leak", file, 2, "never freed"}};
    const Diagnosis diagnosis = findings_of(results).fault.value_or(Diagnosis());
    EXPECT_EQ(diagnosis.verdict, Verdict::memory_error);
    EXPECT_EQ(diagnosis.message,
              "solution.cu:7: out-of-bounds: reads byte 40\n"
              "    Test the index.\n"
              "    Also at solution.cu:8, perhaps from the same mistake.\n"
              "solution.cu:9: race: two threads\n"
              "    Use an atomic.");
}

TEST(Findings, NameAGapOnlyWhereANoteSaysThatAGpuWouldDiffer) {
    sim::Results results;
    results.findings = {{"race", "a.cu", 3, "harmless", true}};
    EXPECT_FALSE(findings_of(results).gap);
    results.findings.push_back({"unsupported", "a.cu", 4, "divides an integer by zero", true});
    EXPECT_EQ(findings_of(results).gap, "a.cu:4: note: divides an integer by zero");
}

TEST(Findings, NameTrialsAsABurdenThatIsNotTheSolutions) {
    sim::Results results;
    EXPECT_FALSE(findings_of(results).burden);
    results.cause_of_trials = {"", "a.cu", 4};
    EXPECT_TRUE(findings_of(results).burden.value_or("").starts_with("a.cu:4: a kernel may read"));
}

}  // namespace
}  // namespace strand::cuda
