// Crashes in device code: an overflowing stack, a division by zero, a bad pointer in a call that
// the checks do not see.

#include <csignal>
#include <cstdio>

#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/execution.hpp"

namespace strand::sim {
namespace {

std::array<struct sigaction, NSIG> earlier_actions{};

// A kernel was interrupted, not the C library, so it is safe enough to allocate and write here.
void handle(int signal, siginfo_t* details, void* /*context*/) {
    const Address address = address_of(details->si_addr);
    if (now.thread != nullptr && mode != Mode::host) {
        const RuntimeLock lock;
        submit_deferred();
        flush_device_output();
        if (signal == SIGFPE) {
            std::fflush(stdout);
            submit_note(report_on_running(
                Kind::unsupported, " divides an integer by zero",
                "A GPU carries on with a meaningless result, but a CPU stops. Test the divisor."));
        } else if (local_memory.holds(address)) {
            submit_and_exit(report_on_running(
                Kind::out_of_bounds, " overflows its local memory",
                "Look for endless recursion, and for a stray index into a local array."));
        } else {
            submit_and_exit(report_on_running(
                Kind::wrong_memory, " uses an invalid address",
                runtime.checks ? "Check the pointers that it passes on or calls through."
                               : "This run was unchecked. A checked one, on a small input, says "
                                 "which address and why."));
        }
    } else if (signal == SIGSEGV && allocations.holds(address)) {
        submit_and_exit({Kind::wrong_memory, "the host uses device memory that is not allocated",
                         "Only kernels can use device memory, and only until it is freed."});
    }
    // The instruction runs again, and fails into the earlier handler.
    ::sigaction(signal, &earlier_actions[signal], nullptr);
}

}  // namespace

void SignalStack::install() {
    const stack_t stack{memory_.data(), 0, memory_.size()};
    check_system_call(::sigaltstack(&stack, nullptr) == 0, "set up a signal handler");
}

void catch_device_crashes() {
    thread_local bool has_stack = false;
    if (!std::exchange(has_stack, true)) {
        // Only the holder of the runtime's lock runs kernels, so host threads can share it.
        static SignalStack stack;
        stack.install();
    }
    static bool has_handlers = false;
    if (!std::exchange(has_handlers, true)) {
        struct sigaction action = {};
        action.sa_sigaction = handle;
        action.sa_flags = SA_SIGINFO | SA_ONSTACK;
        for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) {
            check_system_call(::sigaction(signal, &action, &earlier_actions[signal]) == 0,
                              "set up a signal handler");
        }
    }
}

}  // namespace strand::sim
