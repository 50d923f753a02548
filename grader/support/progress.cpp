#include "grader/support/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <condition_variable>
#include <iostream>
#include <mutex>

#include "grader/support/stopwatch.hpp"

namespace strand {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
constexpr std::size_t narrowest_terminal = 70;
constexpr double seconds_between_log_lines = 5;

struct Status {
    std::mutex mutex;
    std::string activity;
    std::string shown;
    Stopwatch since_shown;
    Stopwatch since_idle;
    bool on_terminal = ::isatty(STDERR_FILENO) == 1;
} status;

void show() {
    if (status.activity.empty()) {
        return;
    }
    if (status.on_terminal) {
        std::cerr << erase_line
                  << fmt::format("{:.{}} ... {} s", status.activity, narrowest_terminal,
                                 static_cast<int>(status.since_idle.seconds()))
                  << std::flush;
        status.shown = status.activity;
    } else if (status.activity != status.shown &&
               status.since_shown.seconds() > seconds_between_log_lines) {
        std::cerr << "... " + status.activity + "\n";
        status.shown = status.activity;
        status.since_shown = {};
    }
}

}  // namespace

void progress(const std::string& activity) {
    const std::scoped_lock lock(status.mutex);
    if (status.activity.empty()) {
        status.since_idle = {};
        status.since_shown = {};
    }
    if (activity.empty() && status.on_terminal && !status.shown.empty()) {
        std::cerr << erase_line << std::flush;
        status.shown.clear();
    }
    status.activity = activity;
}

ProgressDisplay::ProgressDisplay()
    : thread_([](const std::stop_token& stop) {
          std::condition_variable_any sleeper;
          std::unique_lock lock(status.mutex);
          while (!sleeper.wait_for(lock, stop, std::chrono::milliseconds(200),
                                   [&] { return stop.stop_requested(); })) {
              show();
          }
      }) {}

ProgressDisplay::~ProgressDisplay() {
    progress("");
}

}  // namespace strand
