// A lock on a file counts between two descriptors of one process too, so no second one is needed.
#include "grader/core/run/turns.hpp"

#include <future>

#include "grader/core/check/programs/sum_fixture.hpp"
#include "grader/support/job.hpp"

namespace strand::testing {
namespace {

/// Whether `take` would have to wait.
bool must_wait(const std::function<void()>& take) {
    Job job;
    job.cancel();
    const JobScope scope(job);
    try {
        take();
        return false;
    } catch (const Cancelled&) {
        return true;
    }
}

class Turns : public SumFixture {
protected:
    using Use = DeviceTurn::Use;

    Turns() {
        checked(::setenv("STRAND_LOCKS", "turns_test", 1), "set a variable");
        use_device();
    }

    void use_device() {
        drop_sanitizer();
        plan.builds[0].devices = {"/dev/null"};
    }

    bool device_is_busy_for(Use use) {
        return must_wait([&] { DeviceTurn(plan, plan.main()).take(use); });
    }
};

TEST_F(Turns, KeepChecksAndTimingsApart) {
    const auto check = [] { take_checking_turn(); };
    const auto time_cores = [&] { const TimingTurn turn(plan); };
    const auto time_device = [&] { const TimingTurn turn(plan, false); };
    {
        const std::optional<FileLock> turn = take_checking_turn();
        EXPECT_FALSE(must_wait(check));
        EXPECT_TRUE(must_wait(time_device));
    }
    const TimingTurn turn(plan, false);
    EXPECT_TRUE(must_wait(check));
    EXPECT_TRUE(must_wait(time_cores));
    EXPECT_FALSE(must_wait(time_device));
}

TEST_F(Turns, LetStudentsGoFirst) {
    {
        const std::array claims = {claim_right_of_way(), claim_right_of_way()};
        EXPECT_TRUE(must_wait(give_way));
        EXPECT_FALSE(must_wait([] { take_checking_turn(); }));
    }
    EXPECT_FALSE(must_wait(give_way));
}

TEST_F(Turns, CountAMomentOnTheDeviceOnce) {
    const Stopwatch watch;
    const DeviceUse before = device_use();
    {
        std::array<DeviceTurn, 3> turns = {
            {{plan, plan.main()}, {plan, plan.main()}, {plan, plan.main()}}};
        turns[0].take(Use::passage);
        turns[1].take(Use::passage);
        pause_for(0.02);
        turns[2].take(Use::untimed);
        pause_for(0.02);
    }
    const DeviceUse after = device_use();
    EXPECT_GE(after.passage_seconds - before.passage_seconds, 0.02);
    EXPECT_GE(after.held_seconds - before.held_seconds, 0.02);
    EXPECT_LE(after.busy_seconds() - before.busy_seconds(), watch.seconds());
}

TEST_F(Turns, RunASlowSolutionOnceAndOutvoteAHiccupOfTheTarget) {
    // The busiest machine adds up a few numbers in far less than the hiccup takes.
    const std::string sleeps = "#include <unistd.h>\n";
    write_file(assignment.rung("baseline"),
               sleeps + right_solution("static int calls; if (++calls == 2) usleep(800000);"));
    const Report report =
        check(sleeps + right_solution("if (count > 100) usleep(150000);"), {.device_seconds = 0});
    ASSERT_EQ(report.timings.size(), 1U);
    EXPECT_EQ(report.timings[0].repeats, 1);
    EXPECT_LT(report.timings[0].reference_seconds, 0.4);
}

TEST_F(Turns, GiveTheDeviceToOneRunAndKeepStartsFromTimedOnes) {
    for (const Use held : {Use::passage, Use::untimed, Use::timed}) {
        DeviceTurn turn(plan, plan.main());
        turn.take(held);
        EXPECT_EQ(device_is_busy_for(Use::passage), held == Use::timed);
        EXPECT_EQ(device_is_busy_for(Use::untimed), held != Use::passage);
        EXPECT_TRUE(device_is_busy_for(Use::timed));
    }
    EXPECT_FALSE(device_is_busy_for(Use::timed));
}

TEST_F(Turns, LendTheDeviceWhileADriverWorksOnTheHost) {
    // The driver never ends the step that the size of its input names.
    FileSet files = sum_course();
    files["assignments/sum/driver.cpp"] = R"(#include <fcntl.h>
#include "grader/harness/driver.hpp"
#include "api.hpp"
long run_case(std::vector<int>& input, strand::Context& context) {
    const auto step = [&](std::size_t number) {
        if (input.size() == number) close(creat("reached", 0644));
        while (input.size() == number) usleep(1000);
    };
    long output = 0;
    context.prepare_on_host([&] { step(1); });
    context.measure([&] { step(2); output = sum(input.data(), input.size()); });
    context.leave_device();
    step(3);
    return output;
}
int main() { return strand::serve(run_case); })";
    use(files);
    use_device();
    const Program program = build(right_solution());
    const auto run_on = [&](int count) {
        const PreparedInput input = workshop().prepare(
            harness::Question::generate, {"", {{{"count", std::to_string(count)}}}, {}});
        Session session = workshop().open_session(program, 1);
        return workshop().attempt(session, workshop().order_for(input, Patience::unmarked));
    };
    const auto has_reached = [&] {
        std::error_code vanished;
        for (fs::recursive_directory_iterator entry(workshop().workspace().root(), vanished), end;
             entry != end; entry.increment(vanished)) {
            if (entry->path().filename() == "reached") {
                return true;
            }
        }
        return false;
    };
    EXPECT_EQ(run_on(4).verdict, Verdict::pass);
    for (const int step : {1, 2, 3}) {
        Job job;
        auto run = std::async(std::launch::async, [&] {
            const JobScope scope(job);
            return run_on(step);
        });
        while (!has_reached()) {
            ::usleep(10'000);
        }
        if (step == 2) {
            EXPECT_TRUE(device_is_busy_for(Use::untimed));
        } else {
            DeviceTurn(plan, plan.main()).take(Use::timed);  // For ever, were it not lent.
        }
        job.cancel();
        EXPECT_THROW(run.get(), Cancelled);
    }
}

}  // namespace
}  // namespace strand::testing
