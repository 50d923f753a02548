#include "grader/support/job.hpp"

#include <gmock/gmock.h>

#include <latch>

#include "grader/support/files.hpp"
#include "grader/support/interrupt.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/process.hpp"
#include "grader/support/progress.hpp"

namespace strand {
namespace {

/// A job whose three threads each wait for a process, until `release()`.
struct WaitingJob {
    explicit WaitingJob(const std::string& name) {
        const JobScope scope(job);
        end = start_in_job([this, name] {
            for_each_index(3, 3, [&](std::size_t) {
                Process process(
                    {{"sh", "-c", "until test -e go; do sleep 0.05; done"}, folder.path()});
                progress(name + " waits");
                started.count_down();
                process.wait();
                ++finished;
            });
        });
        started.wait();
    }

    void release() const { write_file(folder.path() / "go", ""); }

    TemporaryDirectory folder;
    std::latch started{3};
    std::atomic<int> finished = 0;
    Job job;
    std::future<void> end;
};

TEST(Job, IsCancelledAndFollowedApartFromItsNeighbour) {
    WaitingJob first("first");
    WaitingJob second("second");
    EXPECT_EQ(first.job.activity(), "first waits");
    EXPECT_EQ(second.job.activity(), "second waits");
    EXPECT_EQ(Job::current().activity(), "");

    first.job.cancel();
    EXPECT_THROW(first.end.get(), Cancelled);
    EXPECT_EQ(first.finished, 0);
    EXPECT_NO_THROW(throw_if_interrupted());

    second.release();
    EXPECT_NO_THROW(second.end.get());
    EXPECT_EQ(second.finished, 3);
}

TEST(Job, StopsWithTheOneAroundItAndForThatOnesReason) {
    Job outer;
    const JobScope in_outer(outer);
    Job inner;
    inner.cancel();
    EXPECT_NO_THROW(throw_if_interrupted());
    outer.interrupt(SIGINT);
    const JobScope in_inner(inner);
    EXPECT_THAT(throw_if_interrupted,
                ::testing::Throws<Interrupted>(::testing::Field(&Interrupted::signal, SIGINT)));
}

TEST(Job, TellsItsListenerOnlyWhatHappensInItsScope) {
    Job job;
    std::vector<std::string> heard;
    job.listen([&](const std::string& activity) { heard.push_back(activity); });
    {
        const JobScope scope(job);
        progress("inside");
    }
    progress("");
    EXPECT_THAT(heard, ::testing::ElementsAre("inside"));
}

/// The signal that ends a job's wait, in a program that catches them.
int signal_seen_by_a_job() {
    catch_interrupts();
    WaitingJob waiting("one");
    checked(std::raise(SIGTERM), "send a signal");
    try {
        waiting.end.get();
    } catch (const Interrupted& interruption) {
        return interruption.signal;
    }
    return 0;
}

TEST(JobDeathTest, ASignalStopsEveryJob) {
    EXPECT_EXIT(std::_Exit(signal_seen_by_a_job()), ::testing::ExitedWithCode(SIGTERM), "");
}

}  // namespace
}  // namespace strand
