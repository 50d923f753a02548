#include "grader/support/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <condition_variable>
#include <iostream>
#include <mutex>
#include <thread>

#include "grader/support/job.hpp"
#include "grader/support/stopwatch.hpp"

namespace strand {

class ProgressDisplay::Line {
public:
    void set(const std::string& activity) {
        const std::scoped_lock lock(mutex_);
        if (activity_.empty()) {
            since_idle_ = {};
            since_shown_ = {};
        }
        if (activity.empty() && on_terminal_ && !shown_.empty()) {
            std::cerr << erase_line << std::flush;
            shown_.clear();
        }
        activity_ = activity;
    }

private:
    static constexpr std::string_view erase_line = "\r\x1b[K";
    static constexpr std::size_t narrowest_terminal = 70;
    static constexpr double seconds_between_log_lines = 5;

    void show() {
        if (on_terminal_) {
            std::cerr << erase_line
                      << fmt::format("{:.{}} ... {} s", activity_, narrowest_terminal,
                                     static_cast<int>(since_idle_.seconds()))
                      << std::flush;
            shown_ = activity_;
        } else if (activity_ != shown_ && since_shown_.seconds() > seconds_between_log_lines) {
            std::cerr << "... " + activity_ + "\n";
            shown_ = activity_;
            since_shown_ = {};
        }
    }

    void keep_showing(const std::stop_token& stop) {
        std::condition_variable_any sleeper;
        std::unique_lock lock(mutex_);
        while (!sleeper.wait_for(lock, stop, std::chrono::milliseconds(200),
                                 [&] { return stop.stop_requested(); })) {
            if (!activity_.empty()) {
                show();
            }
        }
    }

    std::mutex mutex_;
    std::string activity_;
    std::string shown_;
    Stopwatch since_shown_;
    Stopwatch since_idle_;
    bool on_terminal_ = ::isatty(STDERR_FILENO) == 1;
    std::jthread thread_{[this](const std::stop_token& stop) { keep_showing(stop); }};
};

void progress(const std::string& activity) {
    Job::current().set_activity(activity);
}

ProgressDisplay::ProgressDisplay() : line_(std::make_unique<Line>()) {
    Job::current().listen([this](const std::string& activity) { line_->set(activity); });
}

ProgressDisplay::~ProgressDisplay() {
    Job::current().listen({});
    line_->set("");
}

}  // namespace strand
