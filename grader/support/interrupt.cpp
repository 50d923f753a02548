#include "grader/support/interrupt.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "grader/support/errors.hpp"
#include "grader/support/job.hpp"
#include "grader/support/stopwatch.hpp"

namespace strand {
namespace {

std::atomic<Job*> job_of_signals = nullptr;

void set_handler(int signal, void (*handler)(int)) {
    struct sigaction action = {};
    struct sigaction previous = {};
    checked(::sigaction(signal, nullptr, &previous), "read a signal's handler");
    if (previous.sa_handler != SIG_IGN) {  // Respect nohup.
        action.sa_handler = handler;
        checked(::sigaction(signal, &action, nullptr), "set a signal's handler");
    }
}

}  // namespace

void catch_interrupts() {
    job_of_signals = &Job::current();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        set_handler(signal, [](int number) { job_of_signals.load()->interrupt(number); });
    }
    set_handler(SIGPIPE, SIG_IGN);
    // If whoever started Strand ignores this one, children would leave no exit status behind.
    checked(std::signal(SIGCHLD, SIG_DFL) == SIG_ERR ? -1 : 0, "set a signal's handler");
}

void throw_if_interrupted() {
    Job::current().throw_if_stopped();
}

void pause_for(double seconds) {
    // A signal ends a nap early, but a cancelled job does not.
    constexpr double longest_nap = 0.1;
    const Stopwatch watch;
    throw_if_interrupted();
    for (double left = 0; (left = seconds - watch.seconds()) > 0; throw_if_interrupted()) {
        ::usleep(static_cast<useconds_t>(1e6 * std::min(left, longest_nap)));
    }
}

}  // namespace strand
