// Whose fault a failure is, and what the cases are worth.
#include "grader/core/check/programs/sum_fixture.hpp"
#include "grader/core/report/html.hpp"
#include "grader/core/report/json.hpp"
#include "grader/harness/judge.hpp"

namespace strand::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Correctness = SumFixture;

constexpr const char* accepting = "accept_without = ['AddressSanitizer']";

TEST_F(Correctness, StaysOpenWithoutASanitizerAlsoWithNoReferences) {
    fs::remove(assignment.rung("baseline"));
    wrap(plan.builds[1].wrapper, "exit 1");
    const Report report = check(overrunning_solution());
    EXPECT_EQ(report.score, std::nullopt);
    EXPECT_EQ(report.cases.at(0).verdict, Verdict::pass);
    EXPECT_THAT(report.cases.back().message, HasSubstr("accept_without = [\"AddressSanitizer\"]"));
    EXPECT_THAT(report.provenance.checks, ElementsAre("plain"));
}

TEST_F(Correctness, ClosesWithoutItIfTheCourseSaysSoAndEveryReportTells) {
    use(sum_course(accepting));
    wrap(plan.builds[1].wrapper, "exit 1");
    const Report report = check(overrunning_solution());
    EXPECT_EQ(report.score, 60);
    EXPECT_THAT(texts_of(report.flags), Contains(HasSubstr("the mark was given without it")));
    for (const Report& any : {report, check("#error\n")}) {
        EXPECT_THAT(to_json_text(any), HasSubstr("By `accept_without` in course.toml"));
        EXPECT_THAT(to_html(any), HasSubstr("marks are given without AddressSanitizer"));
    }
}

TEST_F(Correctness, ExcusesNoSanitizerThatFailsForOneSolutionOnly) {
    use(sum_course(accepting));
    wrap(plan.builds[1].compiler, "grep -qs beyond solution.cpp && kill -KILL $$");
    EXPECT_EQ(check(overrunning_solution()).score, std::nullopt);
}

TEST_F(Correctness, FailsASolutionThatHidesFromTheSanitizer) {
    const Report report = check("#ifdef _GLIBCXX_ASSERTIONS\n#error\n#endif\n" + right_solution());
    EXPECT_EQ(report.verdict, Verdict::compile_error);
    EXPECT_EQ(report.score, 0);
}

TEST_F(Correctness, KeepsTheSanitizerOnWhateverTheSolutionSays) {
    std::string text = overrunning_solution();
    text.insert(text.rfind("long sum("), "[[gnu::no_sanitize(\"address\", \"undefined\")]] ");
    const Report report = check(text + R"(
#ifdef __SANITIZE_ADDRESS__
#error
#endif
extern "C" const char* __asan_default_options() { return "poison_heap=0"; }
)",
                                {.timing = false, .correctness = {.shrink = false}});
    EXPECT_EQ(report.verdict, Verdict::memory_error);
    EXPECT_THAT(texts_of(report.flags), ::testing::ElementsAre(HasSubstr("sanitizers")));
}

TEST_F(Correctness, StaysOpenWhereTheBaselineFailsToo) {
    drop_sanitizer();
    const CheckOptions options = {.timing = false, .correctness = {.shrink = false}};
    EXPECT_EQ(check(wrong_solution(), options).score, 20);
    write_file(assignment.rung("baseline"), wrong_solution());
    EXPECT_EQ(check(wrong_solution(), options).score, std::nullopt);
}

TEST_F(Correctness, StaysOpenIfTheCoursesDriverDoesNotLink) {
    drop_sanitizer();
    write_file(course.path() / "broken.cpp", "int absent(); int early = absent();");
    assignment.driver_sources.push_back(course.path() / "broken.cpp");
    const Report report = check(right_solution());
    EXPECT_EQ(report.score, std::nullopt);
    EXPECT_THAT(report.cases.at(0).message, HasSubstr("the rung 'baseline' does not build here"));
}

TEST_F(Correctness, GoesOnAfterACrashWhereCasesHaveWeights) {
    use(sum_course("", R"(
stage = [{ name = "all", title = "All", points = 60 }]
case = [{ name = "one", stage = "all", set = { count = 1 }, weight = 0.5 },
        { name = "two", stage = "all", set = { count = 2 }, weight = 1.5, hidden = 1 },
        { name = "three", stage = "all", set = { count = 3 } }]
)"));
    drop_sanitizer();
    const std::string crashes = "if (count == 1) __builtin_abort();";
    const CheckOptions options = {.secret = "s", .timing = false, .correctness = {.shrink = false}};
    EXPECT_EQ(check(right_solution(crashes), options).score, 50);
    // The third call is the hidden copy of "two".
    EXPECT_EQ(check(right_solution("static int calls; if (++calls == 3) return 0;"), options).score,
              30);
}

TEST_F(Correctness, DrawsRealNumbersForHiddenCasesFromTheSecret) {
    use(sum_course("", R"(
stage = [{ name = "all", title = "All", points = 60 }]
[[case]]
name = "some"
stage = "all"
hidden = 20
set = { count = 1, share = 0.875 }
vary = { count = [2, 3], share = [0.25, 0.5] }
)"));
    const auto inputs_for = [&](const char* secret) {
        std::vector<std::vector<int>> inputs;
        for (const Trial& trial : prepare_trials(workshop(), secret)) {
            inputs.push_back(harness::load<std::vector<int>>(trial.input.file));
        }
        return inputs;
    };
    const auto inputs = inputs_for("one");
    EXPECT_THAT(inputs.at(0), ElementsAre(875'000));
    std::set<int> shares;
    std::set<std::size_t> counts;
    for (const std::vector<int>& input : std::span(inputs).subspan(1)) {
        shares.insert(input.at(0));
        counts.insert(input.size());
    }
    EXPECT_THAT(counts, ElementsAre(2, 3));
    EXPECT_EQ(shares.size(), 20U);
    EXPECT_NEAR(*shares.begin(), 280'000, 30'000);
    EXPECT_NEAR(*shares.rbegin(), 470'000, 30'000);
    EXPECT_EQ(inputs_for("one"), inputs);
    EXPECT_NE(inputs_for("two"), inputs);
}

}  // namespace
}  // namespace strand::testing
