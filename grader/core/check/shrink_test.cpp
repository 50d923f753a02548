#include "grader/core/check/shrink.hpp"

#include "grader/core/check/programs/sum_fixture.hpp"

namespace strand::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class Shrinking : public SumFixture {
protected:
    /// From the case of a hundred numbers, with time enough to go all the way.
    Example example_of(const std::string& first) {
        const Trial trial = prepare_trials(workshop(), {}, {"hundred"}).at(0);
        Session session = workshop().open_session(build(right_solution(first)), 1);
        const RunOrder order = workshop().order_for(trial.input, Patience::small);
        return find_example(workshop(), submission(""), session, trial, order,
                            workshop().attempt(session, order), 600);
    }

    static fs::path file_of(const Example& example) {
        return example.replay.substr(example.replay.rfind(' ') + 1);
    }
};

TEST_F(Shrinking, FindsTheSmallestInputThatFailsInTheSameWay) {
    // Half of 25 numbers gives another verdict, which is no smaller example of this one.
    const Example example =
        example_of("if (count > 21) return 0; if (count == 12) __builtin_abort();");
    EXPECT_EQ(example.input, "22 numbers");
    EXPECT_THAT(example.replay, HasSubstr("check sum --solution mine.cpp --replay "));

    const Trial saved = load_saved_trial(workshop(), file_of(example));
    const Report replayed =
        check(right_solution("if (count == 22) return 0;"), {.own_input = saved,
                                                             .own_input_alone = true,
                                                             .timing = false,
                                                             .correctness = {.shrink = false}});
    EXPECT_EQ(replayed.cases.at(0).message, example.message);
    EXPECT_EQ(replayed.max_score, 0);
}

TEST_F(Shrinking, LeavesAloneWhatRanIntoALimit) {
    EXPECT_EQ(example_of("while (count) __builtin_puts(\"more\");").input, "100 numbers");
}

TEST_F(Shrinking, ShowsNothingOfAHiddenCase) {
    drop_sanitizer();
    const Report report =
        check(right_solution("static int calls; if (++calls == 3) return __builtin_puts(\"saw\");"),
              {.secret = "secret", .timing = false});
    const CaseResult& hidden = report.cases.at(2);
    EXPECT_EQ(hidden.verdict, Verdict::wrong_answer);
    EXPECT_FALSE(hidden.example);
    EXPECT_EQ(hidden.printed, "");
    EXPECT_THAT(hidden.message, ::testing::Not(HasSubstr("expected")));
}

TEST_F(Shrinking, RefusesToReplayAnythingElse) {
    const std::string whole = read_file(file_of(example_of("if (count > 99) return 0;")));
    std::string other = whole;
    other.replace(other.find("sum"), 3, "sun");
    for (const std::string& text : {std::string(), whole.substr(0, whole.size() - 1), other}) {
        write_file(course.path() / "saved.case", text);
        EXPECT_THAT([&] { load_saved_trial(workshop(), course.path() / "saved.case"); },
                    ThrowsMessage<InputError>(HasSubstr("not a saved case of sum")));
    }
}

}  // namespace
}  // namespace strand::testing
