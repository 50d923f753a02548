#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "grader/apps/estimate/calibration/accuracy.hpp"
#include "grader/apps/estimate/growth.hpp"
#include "grader/apps/estimate/outlook.hpp"
#include "grader/core/report/json.hpp"
#include "grader/support/process.hpp"
#include "grader/support/testing.hpp"
#include "grader/technologies/catalogue.hpp"

namespace strand::estimate {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

const fs::path root = STRAND_SOURCE_DIR;

Model shipped_model() {
    return {load_card(shipped_file("h100.toml")), load_fit()};
}

TEST(Calibration, TheModelKeepsNearTheStoredTimings) {
    const Course course(root, technologies());
    const Timings timings = all_timings(course);
    const std::map<Entry, Work> works = read_stored_work(root);
    std::vector<Observation> observations = observations_of(course, timings, works);
    ASSERT_GE(observations.size(), 30);
    const Accuracy accuracy = accuracy_of(shipped_model(), observations);
    EXPECT_GE(accuracy.share_near, 0.75);
    EXPECT_GE(accuracy.share_in_range, 0.8);
    std::erase_if(observations, [](const Observation& seen) { return !seen.own->doubts.empty(); });
    EXPECT_LE(accuracy_of(shipped_model(), observations).worst, 3);
}

/// One launch of blocks of 256 threads, which share `items` equally.
Work launch_of(double blocks, double items) {
    const double each = 100 * items / blocks / 256;
    return {{{"kernel",
              "k",
              "1",
              {.launches = 1,
               .blocks = blocks,
               .steps = 100 * items,
               .thread_instructions = 100 * items,
               .instructions = 100 * items / 32,
               .warp_spans = 8 * blocks * each,
               .block_spans = blocks * each,
               .longest = each,
               .typical_steps = each,
               .block_threads = 256}}}};
}

Part grown(const Work& smaller, const Work& larger) {
    const Trend trend = {smaller, larger, 4, 1000, 4000};
    return extrapolate(smaller, {&trend, 1}).parts.at(0);
}

TEST(Growth, TellsAGridThatGrowsFromAFixedOne) {
    const Part wide = grown(launch_of(8, 2048), launch_of(32, 8192));
    const Part fixed = grown(launch_of(8, 2048), launch_of(8, 8192));
    EXPECT_DOUBLE_EQ(wide.counts.blocks, 32000);
    EXPECT_DOUBLE_EQ(fixed.counts.blocks, 8);
    EXPECT_DOUBLE_EQ(wide.counts.instructions, fixed.counts.instructions);
    const Model model = shipped_model();
    EXPECT_EQ(model.cost_of(wide).bound, Bound::arithmetic);
    EXPECT_EQ(model.cost_of(fixed).bound, Bound::idle);
    EXPECT_GT(model.cost_of(fixed).seconds, 10 * model.cost_of(wide).seconds);
}

TEST(Growth, SeesWorkThatGrowsWithTheSquare) {
    EXPECT_NEAR(grown(launch_of(8, 2048), launch_of(32, 32768)).counts.steps / 100, 32768e6, 1e7);
}

TEST(Outlook, WhatCannotBeToldMayEarnAnything) {
    const Assignment assignment = load_assignment(root, "cuda-read-id", technologies());
    const Work work = launch_of(1e5, 1e8);
    Report report;
    add_outlook(shipped_model(), assignment,
                {{"short-reads", launch_of(1, 1e8), work}, {"long-reads", {.failure = "X"}, work}},
                report);
    EXPECT_EQ(report.estimates.size(), 1);
    EXPECT_EQ(report.outlook.value_or(Outlook()).score_low, 0);
    EXPECT_EQ(report.outlook.value_or(Outlook()).score_high, 20);
    EXPECT_THAT(report.notes, ::testing::ElementsAre(HasSubstr("on long-reads, since X.")));
}

TEST(Card, NamesWhatIsWrongWithItsFile) {
    const TemporaryDirectory folder;
    const std::string good = read_file(shipped_file("h200.toml"));
    const auto load = [&](const std::string& text) {
        write_file(folder.path() / "card.toml", text);
        return load_card(folder.path() / "card.toml");
    };
    EXPECT_EQ(load(good + "scan.seconds = 2\n").scan.seconds, 2);
    EXPECT_THAT([&] { load(good + "l1_second = 1\n"); },
                ThrowsMessage<InputError>(HasSubstr("l1_second")));
    EXPECT_THAT([&] { load(good + "l1_seconds = 0\n"); },
                ThrowsMessage<InputError>(HasSubstr("l1_seconds")));
}

TEST(Commands, SimEstimatesAnyProgram) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "a.cu", R"(
        __global__ void fill(int* to) {
            for (int i = threadIdx.x; i < 1 << 20; i += 32) to[i] = i * i;
        }
        int main() {
            int* to;
            cudaMalloc(&to, 4 << 20);
            fill<<<1, 32>>>(to);
            cudaFree(to);
        })");
    const Completed done =
        run({{testing::strand_program(), "sim", "--estimate", "a.cu"}, folder.path()});
    EXPECT_EQ(done.status, 0);
    EXPECT_THAT(done.output, AllOf(HasSubstr("Estimated for an H100"), HasSubstr("idle card"),
                                   HasSubstr("a.cu:2: `fill` keeps about 1 of")));
}

TEST(Commands, ACheckEstimatesAndLeavesTheScoreAlone) {
    const TemporaryDirectory folder;
    const fs::path json = folder.path() / "report.json";
    const Completed done = run({{testing::strand_program(), "check", "cuda-read-id", "--reference",
                                 "baseline", "--backend", "sim", "--json", json},
                                root});
    EXPECT_THAT(done.output, AllOf(HasSubstr("estimated"), Not(HasSubstr("load  "))));
    const Report report = report_from_json(read_file(json)).value_or(Report());
    EXPECT_EQ(report.max_score, 60);
    ASSERT_EQ(report.estimates.size(), 2) << done.output;
    // docs/benchmarks/cuda-read-id.md has what an H100 takes.
    constexpr double measured = 12.4 / 2.17;
    EXPECT_LT(report.estimates[0].ratio_low, measured);
    EXPECT_GT(report.estimates[0].ratio_high, measured);
}

}  // namespace
}  // namespace strand::estimate
