#include "grader/support/job.hpp"

#include <utility>

#include "grader/support/interrupt.hpp"

namespace strand {
namespace {

thread_local Job* job_of_thread = nullptr;

}  // namespace

Job& Job::current() {
    static Job program(nullptr);
    return job_of_thread != nullptr ? *job_of_thread : program;
}

void Job::throw_if_stopped() const {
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

void Job::set_activity(const std::string& activity) {
    const std::scoped_lock lock(mutex_);
    activity_ = activity;
    if (listener_) {
        listener_(activity);
    }
}

std::string Job::activity() const {
    const std::scoped_lock lock(mutex_);
    return activity_;
}

void Job::listen(Listener listener) {
    const std::scoped_lock lock(mutex_);
    listener_ = std::move(listener);
}

JobScope::JobScope(Job& job) : outer_(std::exchange(job_of_thread, &job)) {}

JobScope::~JobScope() {
    job_of_thread = outer_;
}

}  // namespace strand
