#include "grader/support/interrupt.hpp"

#include <atomic>
#include <csignal>

#include "grader/support/errors.hpp"

namespace strand {
namespace {

std::atomic<int> received_signal = 0;
std::atomic<bool> is_cancelled = false;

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

Cancellation::~Cancellation() {
    is_cancelled = false;
}

void Cancellation::request() {
    is_cancelled = true;
}

void catch_interrupts() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        set_handler(signal, [](int number) { received_signal = number; });
    }
    set_handler(SIGPIPE, SIG_IGN);
    // If whoever started Strand ignores this one, children would leave no exit status behind.
    checked(std::signal(SIGCHLD, SIG_DFL) == SIG_ERR ? -1 : 0, "set a signal's handler");
}

void throw_if_interrupted() {
    if (const int signal = received_signal; signal != 0) {
        throw Interrupted(signal);
    }
    if (is_cancelled) {
        throw Cancelled();
    }
}

}  // namespace strand
