// On what ThreadSanitizer really printed: programs/race.cpp says how it was recorded.
#include "grader/technologies/threads/race_detector.hpp"

#include <gmock/gmock.h>

#include "grader/support/testing.hpp"

namespace strand::threads {
namespace {

TEST(RaceReport, NamesBothAccessesAndNothingElse) {
    const std::string output =
        read_file(testing::source_directory() / "grader/technologies/threads/programs/race.out");
    const Diagnosis found = diagnose_race(output, "Use a mutex.").value_or(Diagnosis());
    EXPECT_EQ(found.verdict, Verdict::race);
    EXPECT_THAT(found.message, ::testing::EndsWith("order.\n"
                                                   "  main thread reads it at solution.cpp:10\n"
                                                   "  thread T1 writes it at solution.cpp:8\n"
                                                   "Use a mutex."));
    EXPECT_FALSE(diagnose_race("FATAL: ThreadSanitizer: unexpected memory mapping\n", ""));
}

}  // namespace
}  // namespace strand::threads
