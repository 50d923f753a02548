#include "grader/core/run/session.hpp"

#include "grader/core/check/programs/sum_fixture.hpp"
#include "grader/harness/judge.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/job.hpp"

namespace strand::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// The number of numbers says what it does. Otherwise it returns how often its process has run it.
constexpr const char* moody = R"(#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include "api.hpp"
long sum(const int*, int count) {
    static long calls = 0;
    printf("call %ld\n", ++calls);
    if (count == 2) *(volatile int*)8 = 0;
    if (count == 3) STRAND_TODO(4);
    if (count == 4) exit(0);
    if (count == 5) for (;;) puts("more");
    if (count == 6) for (volatile bool on = true; on;) {}
    if (count == 7) pause();
    if (count == 8 || (count == 9 && calls > 1)) raise(SIGKILL);
    if (count == 10 || (count == 11 && calls > 1)) puts("Cannot allocate memory"), abort();
    if (count == 12 && calls > 1) sleep(1000);
    return calls;
})";

class Sessions : public SumFixture {
protected:
    static CaseSpec spec_of(int count) {
        CaseSpec spec;
        spec.settings.values["count"] = std::to_string(count);
        return spec;
    }

    RunOrder order_of(int count) {
        inputs_.push_back(workshop().prepare(harness::Question::generate, spec_of(count)));
        return workshop().order_for(inputs_.back(), Patience::large);
    }

    long calls_in(Session& session, int count = 1) {
        const Attempt attempt = session.run(order_of(count));
        EXPECT_EQ(attempt.verdict, Verdict::pass) << attempt.message;
        return harness::load<long>(attempt.output);
    }

private:
    std::vector<PreparedInput> inputs_;
};

TEST_F(Sessions, ShareFilesWithADriverAndNeverReplaceOneThatContinues) {
    Session session = workshop().open_session(build(moody), 1);
    const TemporaryDirectory folder;
    RunOrder order = order_of(9);
    order.shared_output = folder.path() / "answer";
    write_file(order.shared_output, std::string(100, 'x'));
    EXPECT_EQ(session.run(order).output, order.shared_output);
    EXPECT_EQ(harness::load<long>(order.shared_output), 1);
    order.continues = true;
    EXPECT_EQ(session.run(order).verdict, Verdict::grader_error);
}

TEST_F(Sessions, KeepTheirProcessUntilItFailsAndSayHow) {
    Session session = workshop().open_session(build(moody), 1);
    EXPECT_EQ(calls_in(session), 1);
    EXPECT_EQ(session.run(order_of(1)).printed, "call 2\n");
    using enum Verdict;
    for (const auto& [count, verdict, words] :
         {std::tuple{2, crash, "solution.cpp:9: The solution touched memory"},
          {3, not_implemented, "solution.cpp:10: TODO 4"},
          {4, crash, "exited with status 0"},
          {5, limit_exceeded, "printed more than 1 MiB"},
          {6, timeout, "did not finish"},
          {7, deadlock, "Every thread waits"},
          {8, grader_error, "killed from outside"},
          {10, crash, "SIGABRT"}}) {
        RunOrder order = order_of(count);
        order.interval_seconds = verdict == timeout ? std::optional(0.05) : std::nullopt;
        const Attempt attempt = session.run(order);
        EXPECT_EQ(attempt.verdict, verdict) << count;
        EXPECT_THAT(attempt.message, HasSubstr(words));
        EXPECT_EQ(calls_in(session), 1);
    }
    RunOrder order = order_of(1);
    order.answer_bytes = 4;
    EXPECT_THAT(session.run(order).message, HasSubstr("The answer is larger"));
}

TEST_F(Sessions, TryAgainWhatTheMachineMayHaveCaused) {
    Session session = workshop().open_session(build(moody), 1);
    EXPECT_EQ(calls_in(session), 1);
    EXPECT_EQ(calls_in(session, 9), 1);
    EXPECT_EQ(calls_in(session, 11), 1);
}

/// Makes the grader stand still once, while it waits for the driver.
class Suspender final : public Monitor {
public:
    explicit Suspender(bool& is_due) : is_due_(is_due) {}

    Motion motion() override {
        ::usleep(std::exchange(is_due_, false) ? 1'500'000 : 0);
        return Motion::unknown;
    }
    Findings examine(const Aftermath&) override { return {}; }

private:
    bool& is_due_;
};

TEST_F(Sessions, DoNotHoldTheGradersOwnPauseAgainstASolution) {
    assignment.limits.seconds = 1;  // A busy machine may wait for six times this.
    bool is_due = false;
    plan.builds[0].monitors = {
        [&](const fs::path&, const Launch&) { return std::make_unique<Suspender>(is_due); }};
    Session session = workshop().open_session(build(moody), 1);
    EXPECT_EQ(calls_in(session), 1);
    is_due = true;
    EXPECT_EQ(calls_in(session, 12), 1);
}

TEST_F(Sessions, BlameAFailedStartOnlyIfKnownGoodCodeStarts) {
    Program program = build(right_solution() + "int early = (__builtin_abort(), 0);");
    EXPECT_EQ(workshop().open_session(program, 1).run(order_of(1)).verdict, Verdict::crash);
    wrap(program.build.wrapper, "echo 'no room for the shadow'; exit 1");
    EXPECT_THAT([&] { workshop().open_session(program, 1).run(order_of(1)); },
                ThrowsMessage<MachineError>(HasSubstr("no room for the shadow")));
}

TEST_F(Sessions, GiveNoPassWithoutACounterThatTheRulesNeed) {
    plan.builds[0].counters = {{"absent"}};
    Session session = workshop().open_session(build(right_solution()), 1);
    RunOrder order = order_of(3);
    EXPECT_EQ(workshop().attempt(session, order).verdict, Verdict::rule_broken);
    order.timed = true;
    EXPECT_EQ(workshop().attempt(session, order).verdict, Verdict::rule_broken);
}

TEST_F(Sessions, NeverGetTheJudgesAnswerToAnEarlierQuestion) {
    order_of(1);
    {
        Job job;
        const JobScope scope(job);
        job.cancel();
        EXPECT_THROW(order_of(2), Cancelled);
    }
    EXPECT_EQ(workshop().prepare(harness::Question::generate, spec_of(3)).workload.amount, 3);
}

}  // namespace
}  // namespace strand::testing
