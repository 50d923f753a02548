#include "grader/core/check/behaviour.hpp"

#include <gmock/gmock.h>

#include "grader/core/report/json.hpp"

namespace strand {
namespace {

TEST(Profile, ListsOnlyTheSubmissionAndTheGivenHeaders) {
    const Submission submission = {
        "mine",
        "solution.cu",
        {{"a.cuh", "header"}, {"idle.cuh", "idle"}, {"solution.cu", "caf\xE9"}}};
    sim::Costs costs;
    costs.global_loads = {1, 8, 4};
    sim::Results results;
    results.lines = {{"one", "/tmp/x/strand-submission/solution.cu", 3, costs},
                     {"two", "/tmp/x/strand-submission/solution.cu", 3, costs},
                     {"one", "/tmp/x/strand-submission/parts/../a.cuh", 1, costs},
                     {"one", "/tmp/x/assignments/sum/api.hpp", 1, costs},
                     {"one", "/course/reference/idle.cuh", 1, costs}};
    sim::Results target;
    target.kernels = {{"telling_name", 2, costs}, {"telling_too", 1, costs}};
    Report report;
    add_profile("small", results, target, submission, {{"sum/api.hpp", "given"}}, report);

    const std::vector<Listing>& listings = report.profiles.at(0).listings;
    ASSERT_EQ(listings.size(), 3);
    EXPECT_EQ(listings[0].file, "a.cuh");
    EXPECT_EQ(listings[1].text, "caf\uFFFD");
    EXPECT_EQ(listings[1].lines.at(3).sectors(), 16);
    EXPECT_EQ(listings[2].text, "given");
    EXPECT_EQ(report.profiles[0].reference.value_or(DeviceCounts()).kernels.at(0).launches, 3);
    EXPECT_THAT(to_json_text(report), testing::Not(testing::HasSubstr("telling")));
}

TEST(Behaviour, NeedsAnEntryForEveryPairOfRanks) {
    const Counters counters = {{{"mpi.bytes", {0, 5, 7, 0}}}};
    Report report;
    add_behaviour("small", counters, 3, report);
    EXPECT_TRUE(report.behaviours.empty());
    add_behaviour("small", counters, 2, report);
    EXPECT_THAT(report.behaviours.at(0).rank_bytes, testing::ElementsAre(0, 5, 7, 0));
}

}  // namespace
}  // namespace strand
