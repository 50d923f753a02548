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
#include <utility>

#include "grader/support/interrupt.hpp"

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
    static Job& current() {
        static Job program(nullptr);
        return job_of_thread != nullptr ? *job_of_thread : program;
    }

    /// From any thread: the job's waits throw Cancelled from now on.
    void cancel() { is_cancelled_ = true; }
    /// Likewise, with Interrupted. A signal's handler may call it.
    void interrupt(int signal) { signal_ = signal; }

    void throw_if_stopped() const {
        // Whoever catches this job's Cancelled goes on, so the wider reason comes first.
        if (parent_ != nullptr) {
            parent_->throw_if_stopped();
        }
        if (const int signal = signal_; signal != 0) {
            throw Interrupted(signal);
        }
        if (is_cancelled_) {
            throw Cancelled();
        }
    }

    void set_activity(const std::string& activity) {
        const std::scoped_lock lock(mutex_);
        activity_ = activity;
        if (listener_) {
            listener_(activity);
        }
    }

    /// What the job last said that it was doing.
    [[nodiscard]] std::string activity() const {
        const std::scoped_lock lock(mutex_);
        return activity_;
    }

    /// `listener` hears of every activity, one at a time. It replaces any earlier one.
    void listen(Listener listener) {
        const std::scoped_lock lock(mutex_);
        listener_ = std::move(listener);
    }

private:
    friend class JobScope;
    static inline thread_local Job* job_of_thread = nullptr;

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
    explicit JobScope(Job& job) : outer_(std::exchange(Job::job_of_thread, &job)) {}
    JobScope(const JobScope&) = delete;
    JobScope& operator=(const JobScope&) = delete;
    ~JobScope() { Job::job_of_thread = outer_; }

private:
    Job* outer_;
};

}  // namespace strand
