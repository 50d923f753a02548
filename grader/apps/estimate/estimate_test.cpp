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

using ::testing::_;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;
using ::testing::ThrowsMessage;

const fs::path root = STRAND_SOURCE_DIR;

Model shipped_model() {
    return {load_card(shipped_file("h100.toml")), load_fit()};
}

TEST(Calibration, TheModelKeepsNearTheStoredTimings) {
    const Course course(root, technologies());
    const Timings timings = stored_timings(root);
    const std::map<Entry, Work> works = read_stored_work(root);
    std::vector<Observation> observations = observations_of(course, timings, works);
    EXPECT_GE(accuracy_of(shipped_model(), observations).share_near, 0.77);
    // These guard the figures of docs/benchmarks/estimate.md, which has the aims too.
    std::erase_if(observations, [](const Observation& seen) { return !seen.entry.is_held_out(); });
    ASSERT_GE(observations.size(), 70);
    const Accuracy accuracy = accuracy_of(shipped_model(), observations);
    EXPECT_GE(accuracy.share_near, 0.68);
    EXPECT_GE(accuracy.share_in_range, 0.8);
    EXPECT_LE(accuracy.worst, 6);
    EXPECT_THAT(accuracy.rank_correlations, Each(Pair(_, Ge(0.9))));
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
    const Trend trend = {smaller, 4, 1000};
    return extrapolate(larger, {&trend, 1}).parts.at(0);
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

TEST(Growth, TellsSizesThatMultiplyFromSizesThatAdd) {
    const auto items_for = [](double items_with_one_halved) {
        const Work smaller = launch_of(items_with_one_halved / 256, items_with_one_halved);
        const Trend trends[] = {{smaller, 2, 100}, {smaller, 2, 100}};
        return extrapolate(launch_of(32, 8192), trends).parts.at(0).counts.steps / 100;
    };
    EXPECT_NEAR(items_for(4096), 8192e4, 1);
    EXPECT_NEAR(items_for(6144), 8192e2, 1e5);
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
    const std::string required = good.substr(0, good.find("instructions_per_second"));
    EXPECT_EQ(load(required + "scan.seconds = 2\n").scan.seconds, 2);
    EXPECT_THAT([&] { load(good + "l1_second = 1\n"); },
                ThrowsMessage<InputError>(HasSubstr("l1_second")));
    EXPECT_THAT([&] { load(required + "l1_seconds = 0\n"); },
                ThrowsMessage<InputError>(HasSubstr("l1_seconds")));
}

TEST(Commands, SimEstimatesAnyProgram) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "a.cu", R"(
        __global__ void fill(int* to) {
            for (int i = threadIdx.x; i < 1 << 20; i += 32) to[i] = 99 * i / (i + 1) % (i + 2);
        }
        __global__ void refill(int* to) {
            __syncthreads();
            for (int i = threadIdx.x; i < 1 << 20; i += 32) to[i] = 99 * i / (i + 1) % (i + 2);
        }
        int main() {
            int* to;
            cudaMalloc(&to, 4 << 20);
            fill<<<1, 32>>>(to);
            refill<<<1, 32>>>(to);
            cudaFree(to);
        })");
    const Completed done =
        run({{testing::strand_program(), "sim", "--estimate", "a.cu"}, folder.path()});
    EXPECT_EQ(done.status, 0);
    EXPECT_THAT(done.output, AllOf(HasSubstr("Estimated for an H100"), HasSubstr("idle card"),
                                   ContainsRegex("a.cu:[25]: `(re)?fill` keeps about 1 of")));
    // A barrier's switch of threads must not cost a kernel the weights of its instructions.
    EXPECT_THAT(done.output, ContainsRegex("refill +a.cu:5 [^%]* 4[0-9] %"));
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
