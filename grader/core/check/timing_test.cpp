// No outcome here depends on how fast the machine is: solutions are either right, under a band that
// no noise can leave, or wrong, or they never end.
#include "grader/core/check/timing.hpp"

#include "grader/core/check/plausibility.hpp"
#include "grader/core/check/programs/sum_fixture.hpp"
#include "grader/core/check/target_record.hpp"

namespace strand::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

class Timings : public SumFixture {
protected:
    Timings() {
        use(sum_course("", R"(
speed = { points = 40, target = "baseline", full_at = 1e9, zero_at = 2e9 }
stage = [{ name = "few", title = "Few", points = 60 }]
case = [{ name = "three", stage = "few", set = { count = 3 } }]
timed = [{ name = "short", set = { count = 1000 } },
         { name = "long", set = { count = 2000 }, weight = 5 }]
scaling = [{ name = "growth", from = "short", to = "long", weight = 2 }]
)"));
        drop_sanitizer();
    }

    /// With no time to spare, a warm-up and one round count.
    Report timed(const std::string& first, double seconds = 0) {
        return check(right_solution(first), {.timing_seconds = seconds});
    }

    static std::map<std::string, double> scores_in(const Report& report) {
        std::map<std::string, double> scores;
        for (const Timing& timing : report.timings) {
            scores[timing.name] = timing.score;
        }
        return scores;
    }

    using Scores = std::map<std::string, double>;
};

TEST_F(Timings, ShareThePointsByWeightAndRepeatUntilSure) {
    const Report report = timed("", 1e6);
    EXPECT_EQ(scores_in(report), (Scores{{"short", 5}, {"long", 25}, {"growth", 10}}));
    EXPECT_EQ(report.score, 100);
    for (const Timing& timing : report.timings) {
        EXPECT_THAT(timing.repeats, ::testing::AllOf(::testing::Ge(5), ::testing::Le(10)));
        EXPECT_LE(timing.ratio_low, timing.ratio);
        EXPECT_LE(timing.ratio, timing.ratio_high);
    }
}

TEST_F(Timings, JudgeEveryAnswer) {
    const Report report = timed("static int calls; if (count == 2000 && ++calls == 2) return 0;");
    EXPECT_EQ(report.verdict, Verdict::wrong_answer);
    EXPECT_EQ(scores_in(report), (Scores{{"short", 0}}));
    EXPECT_EQ(report.score, 60);
}

TEST_F(Timings, StopASolutionOnceItCanEarnNothing) {
    assignment.speed = {40, "baseline", 1.2, 2};
    assignment.timed.resize(1);
    const Report report = timed("for (volatile int on = count; on > 3;) {}");
    EXPECT_EQ(report.verdict, Verdict::pass);
    EXPECT_EQ(report.score, 60);
    EXPECT_EQ(report.max_score, 100);
    EXPECT_THAT(report.notes, Contains(HasSubstr("the solution was stopped")));
}

TEST_F(Timings, LeaveTheMarkOpenIfTheTargetFails) {
    write_file(assignment.rung("baseline"), right_solution("if (count > 3) return 0;"));
    const Report report = timed("if (count > 3) return 0;");
    EXPECT_EQ(report.score, std::nullopt);
    EXPECT_THAT(report.cases.back().message, HasSubstr("the target rung itself got wrong-answer"));
}

TEST_F(Timings, FlagWhatIsFarAheadOfTheBestRung) {
    // The rung sleeps for far longer than the busiest machine takes to add up a few numbers.
    write_file(assignment.rung("baseline"),
               "#include <unistd.h>\n" + right_solution("if (count > 3) usleep(400000);"));
    assignment.timed.resize(1);
    const Report report = timed("");
    EXPECT_EQ(report.verdict, Verdict::pass);
    EXPECT_THAT(texts_of(report.flags), Contains(HasSubstr("times as fast as 'baseline'")));
}

TEST(Clocks, AreDoubtedForEarlyWorkAndForMoreThanMemoryCanMove) {
    Plan plan;
    plan.most_bytes_per_second = 1e9;
    const auto flags = [&](double early_seconds, double least_bytes) {
        Timing timing;
        timing.seconds = 0.01;
        Attempt target;
        target.measurements.seconds = target.grader_seconds = timing.seconds;
        Attempt own = target;
        own.measurements.counters.add(harness::early_seconds_counter, early_seconds);
        const PreparedInput input = {nullptr, "", 2, {1, "numbers", least_bytes}};
        Report report;
        flag_dodged_clock(plan, timing, input, {own}, {target}, report);
        return texts_of(report.flags);
    };
    EXPECT_THAT(flags(0.001, 19e6), ::testing::IsEmpty());
    EXPECT_THAT(flags(0.02, 0), ::testing::ElementsAre(HasSubstr("before the clock started")));
    EXPECT_THAT(flags(0, 21e6), ::testing::ElementsAre(HasSubstr("cannot even read the input")));
}

TEST_F(Timings, FallBackOnARecordAndThenLeaveSpeedOut) {
    fs::remove(assignment.rung("baseline"));
    const Report untimed = timed("");
    EXPECT_EQ(untimed.max_score, 60);
    EXPECT_THAT(untimed.notes, Contains(HasSubstr("no time to compare yours with")));

    const TargetRecord record = {"", {{"short", {{1, 1e-9}}}, {"long", {{1, 1e-9}}}}, {}};
    write_files({{target_record_path(assignment), to_toml(record)}}, course.path());
    const Report estimated = timed("");
    EXPECT_EQ(estimated.max_score, 100);
    EXPECT_THAT(estimated.notes, Contains(HasSubstr("The speed marks are an estimate")));
    EXPECT_NEAR(estimated.timings.at(0).reference_seconds / 1e9,
                estimated.timings.at(0).serial_seconds, 1e-12);
}

}  // namespace
}  // namespace strand::testing
