/// \file
/// A piece of work, such as one check, that can be stopped and followed apart from any other.
///
///     Job job;                      // Another thread may call job.cancel() and job.activity().
///     const JobScope scope(job);
///     checker.check(submission);    // Its progress() and throw_if_interrupted() now mean `job`.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>

namespace strand {

/// Must outlive the threads that work for it, and the jobs made within it.
class Job {
public:
    using Listener = std::function<void(const std::string& activity)>;

    /// The job also stops when this thread's current one does.
    Job() : Job(&current()) {}
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;

    /// The job of this thread's innermost JobScope. Outside all, that of the program as a whole.
    static Job& current();

    /// From any thread: the job's waits throw Cancelled from now on.
    void cancel() { is_cancelled_ = true; }
    /// Likewise, with Interrupted. A signal's handler may call it.
    void interrupt(int signal) { signal_ = signal; }
    void throw_if_stopped() const;

    void set_activity(const std::string& activity);
    /// What the job last said that it was doing.
    [[nodiscard]] std::string activity() const;
    /// `listener` hears of every activity, one at a time. It replaces any earlier one.
    void listen(Listener listener);

private:
    explicit Job(const Job* parent) : parent_(parent) {}

    const Job* parent_;
    std::atomic<bool> is_cancelled_ = false;
    std::atomic<int> signal_ = 0;
    mutable std::mutex mutex_;
    std::string activity_;
    Listener listener_;
};

/// While it lives, this thread works for a job. parallel.hpp hands the job on to further threads.
class JobScope {
public:
    explicit JobScope(Job& job);
    JobScope(const JobScope&) = delete;
    JobScope& operator=(const JobScope&) = delete;
    ~JobScope();

private:
    Job* outer_;
};

}  // namespace strand
