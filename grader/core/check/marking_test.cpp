#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "grader/core/check/behaviour.hpp"
#include "grader/core/check/marks.hpp"
#include "grader/core/check/statistics.hpp"

namespace strand {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// Two stages of 25 and 35 marks, and a timing that would earn 30 of 40.
Report marked(const std::vector<std::pair<const char*, Verdict>>& cases, bool speed_counts = true) {
    Assignment assignment;
    assignment.stages = {{"one", "First", 25, {}}, {"two", "Second", 35, {}}};
    assignment.speed.points = 40;
    Report report;
    for (const auto& [stage, verdict] : cases) {
        report.cases.push_back({.name = "case", .stage = stage, .verdict = verdict});
    }
    if (speed_counts) {
        report.timings.emplace_back().score = 30;
    }
    award_marks(assignment, speed_counts, report);
    return report;
}

using enum Verdict;

TEST(Repeats, GoOnWhileRunsDisagreeAndThereIsTime) {
    EXPECT_TRUE(wants_another_run({1, 1}, 9));
    EXPECT_FALSE(wants_another_run({1, 1, 1.02}, 0.1));
    EXPECT_TRUE(wants_another_run({1, 1.5, 1.7}, 0.1));
    EXPECT_FALSE(wants_another_run({1, 1.5, 1.7}, 0.4));
}

TEST(Marks, ASlowRightSolutionPassesWithFewerMarks) {
    const Report report = marked({{"one", pass}, {"two", pass}, {"two", skipped}});
    EXPECT_EQ(report.verdict, pass);
    EXPECT_EQ(report.score, 90);
    EXPECT_EQ(report.max_score, 100);
    EXPECT_EQ(report.exit_status(), 0);
}

TEST(Marks, AFailedStageCostsItselfAndTheSpeed) {
    const Report report = marked({{"one", pass}, {"one", race}, {"one", crash}, {"two", pass}});
    EXPECT_EQ(report.verdict, race);
    EXPECT_EQ(report.score, 35);
    EXPECT_EQ(report.exit_status(), 1);
}

TEST(Marks, AWrongAnswerWhileTimedCostsTheSpeed) {
    EXPECT_EQ(marked({{"one", pass}, {"two", pass}, {speed_stage, wrong_answer}}).score, 60);
}

TEST(Marks, NothingIsEarnedWithoutABuildOrWithoutARun) {
    EXPECT_EQ(marked({{build_stage, compile_error}, {"one", pass}, {"two", pass}}).score, 0);
    EXPECT_EQ(marked({{"one", pass}, {"two", skipped}}, false).score, 25);
}

TEST(Marks, ALeakCostsTwo) {
    const Report report = marked({{"one", pass}, {"two", pass}, {leak_stage, memory_error}});
    EXPECT_EQ(report.score, 88);
    EXPECT_EQ(report.verdict, memory_error);
}

TEST(Marks, UnmeasuredSpeedIsLeftOutOfTheMaximum) {
    const Report report = marked({{"one", pass}, {"two", pass}}, false);
    EXPECT_EQ(report.score, 60);
    EXPECT_EQ(report.max_score, 60);
}

TEST(Marks, StayOpenWhenTheFaultIsNotTheStudents) {
    for (const Verdict verdict : {unsupported, grader_error}) {
        const Report report = marked({{"one", wrong_answer}, {"two", verdict}});
        EXPECT_EQ(report.score, std::nullopt);
        EXPECT_EQ(report.exit_status(), 3);
    }
}

TEST(Marks, AWeightedCaseThatDidNotRunIsLeftOut) {
    Assignment assignment;
    assignment.stages = {{"one", "First", 60, {}}};
    Report report;
    for (const auto& [name, weight, verdict] :
         {std::tuple{"a", 3.0, pass}, {"b", 1.0, crash}, {"large", 8.0, skipped}}) {
        Case& one = assignment.cases.emplace_back();
        std::tie(one.name, one.stage, one.weight) = std::tuple(name, "one", weight);
        report.cases.push_back({name, "one", verdict});
    }
    award_marks(assignment, false, report);
    EXPECT_EQ(report.score, 45);
}

TEST(Marks, ForScalingGoByTheGainAndNeedMarksAtBothEnds) {
    Assignment assignment;
    assignment.speed = {40, "tuned", 1, 4};
    assignment.timed.resize(2);
    assignment.scalings = {{"growth", "few", "many", 2}};
    const auto earned = [&](double on_few, double on_many) {
        Report report;
        for (const auto& [name, ratio] : {std::pair{"few", on_few}, {"many", on_many}}) {
            Timing& timing = report.timings.emplace_back();
            timing.name = name;
            timing.workers = timing.name == "few" ? 1 : 2;
            timing.ratio = timing.ratio_low = timing.ratio_high = ratio;
            timing.score = assignment.speed.share_for(ratio);
        }
        add_scaling(assignment, assignment.scalings[0], report);
        return report.timings.at(2).score;
    };
    EXPECT_DOUBLE_EQ(earned(3, 3), 20);
    EXPECT_DOUBLE_EQ(earned(1.5, 3), 10);
    EXPECT_DOUBLE_EQ(earned(5, 3), 0);
    EXPECT_DOUBLE_EQ(earned(3, 5), 0);
    EXPECT_DOUBLE_EQ(earned(0.5, 1), 10);

    assignment.scalings[0].strict = true;
    EXPECT_DOUBLE_EQ(earned(3, 3), 20);
    EXPECT_DOUBLE_EQ(earned(1.5, 3), 0);
    EXPECT_DOUBLE_EQ(earned(0.5, 1), 20);
}

TEST(Ratio, IgnoresAWildTime) {
    const std::vector<double> times = {2, 2, 2, 2, 2, 2, 500};
    const std::vector<double> reference = {1, 1, 1, 1, 1, 1, 1};
    EXPECT_DOUBLE_EQ(estimate_ratio(times, reference).estimate, 2);
}

TEST(Ratio, IntervalCoversTheTruthAboutNineteenTimesInTwenty) {
    // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must be repeatable.
    std::mt19937 random(1);
    std::lognormal_distribution<double> noise(0, 0.3);
    int covered = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        std::vector<double> times(12);
        std::vector<double> reference(12);
        std::ranges::generate(times, [&] { return 3 * noise(random); });
        std::ranges::generate(reference, [&] { return noise(random); });
        const Ratio ratio = estimate_ratio(times, reference);
        covered += ratio.low <= 3 && 3 <= ratio.high ? 1 : 0;
    }
    EXPECT_NEAR(covered, 955, 25);
}

TEST(Clock, CountsOnlyWhereTheGradersOwnBearsItOut) {
    EXPECT_EQ(trusted_seconds(0.0100, 0.0112), 0.0100);
    for (const double claimed : {0.005, 0.0, -1.0, 7.0, std::nan("")}) {
        EXPECT_EQ(trusted_seconds(claimed, 0.0112), 0.0112);
    }
}

TEST(Behaviour, NeedsAnEntryForEveryPairOfRanks) {
    const Counters counters = {{{"bytes", {0, 5, 7, 0}}}};
    Plan plan;
    plan.message_bytes = {"bytes"};
    Report report;
    add_behaviour(plan, "small", counters, 3, report);
    EXPECT_TRUE(report.behaviours.empty());
    add_behaviour(plan, "small", counters, 2, report);
    EXPECT_THAT(report.behaviours.at(0).rank_bytes, ::testing::ElementsAre(0, 5, 7, 0));
}

TEST(Behaviour, FitsSixteenRanksIntoATerminal) {
    std::vector<double> bytes(256, 4'000'000);
    bytes[0] = 0;
    bytes[1] = 8;
    bytes[2] = 9'996'000;
    Plan plan;
    plan.message_bytes = {"bytes"};
    Report report;
    add_behaviour(plan, "large", {{{"bytes", bytes}}}, 16, report);
    EXPECT_THAT(report.counts, ::testing::HasSubstr("in units of 100 kB"));
    EXPECT_THAT(report.counts, ::testing::HasSubstr("from 0    0  <1 100  40"));
    EXPECT_THAT(split(report.counts, '\n'), ::testing::Each(::testing::SizeIs(::testing::Le(80))));
}

}  // namespace
}  // namespace strand
