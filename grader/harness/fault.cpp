#include "grader/harness/fault.hpp"

#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <span>
#include <string_view>

#include "grader/harness/probe.hpp"
#include "grader/support/errors.hpp"

namespace strand {
namespace {

constexpr int failure_status = 70;
constexpr std::size_t deepest_stack = 40;

/// One line of output, built without the heap, which may be broken by now.
class Line {
public:
    void add(std::string_view text) {
        size_ += text.copy(bytes_.data() + size_, bytes_.size() - 1 - size_);
    }

    void add_place(std::span<void* const> stack) {
        add(harness::place_prefix);
        for (void* const address : stack) {
            std::array<char, 16> digits{};
            const auto number = reinterpret_cast<std::uintptr_t>(address);
            add({digits.data(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr});
            add(",");
        }
        add("}");
    }

    /// One write, so that the lines of several threads or ranks do not mix.
    void print() {
        std::replace(bytes_.begin() + 1, bytes_.end(), '\n', ' ');
        bytes_[size_] = '\n';
        [[maybe_unused]] const auto nothing_left_to_do = ::write(STDERR_FILENO, &bytes_, size_ + 1);
    }

private:
    std::array<char, 4096> bytes_;
    std::size_t size_ = 0;
};

void print_fault(std::string_view verdict, std::span<void* const> stack, std::string_view message) {
    Line line;
    line.add("\n");
    line.add(harness::fault_prefix);
    line.add(verdict);
    line.add(" ");
    line.add_place(stack);
    line.add(message);
    line.print();
}

std::string_view explain(int signal) {
    switch (signal) {
        case SIGFPE:
            return "The solution divided by zero (SIGFPE).";
        case SIGABRT:
            return "The solution aborted (SIGABRT): an assertion failed, an exception was not "
                   "caught, or the heap was damaged.";
        case SIGILL:
            return "The solution ran an illegal instruction (SIGILL). Look for a function that "
                   "ends without returning its value.";
        default:
            return "The solution touched memory that is not its own (segmentation fault). Check "
                   "indices and pointers.";
    }
}

void on_fatal_signal(int signal) {
    std::array<void*, deepest_stack> stack{};
    const int depth = ::backtrace(stack.data(), stack.size());
    // After this handler and the kernel's trampoline comes the faulting instruction itself. The
    // grader expects return addresses, which lie just past their instruction.
    stack[2] = static_cast<char*>(stack[2]) + 1;
    print_fault("crash", std::span(stack).first(depth), explain(signal));
    ::_exit(failure_status);
}

}  // namespace

void fail(Fault fault, const std::string& message) {
    constexpr std::array verdicts = {"wrong-answer", "crash",       "deadlock",
                                     "memory-error", "rule-broken", "limit-exceeded"};
    std::array<void*, deepest_stack> stack{};
    const int depth = ::backtrace(stack.data(), stack.size());
    print_fault(verdicts.at(static_cast<std::size_t>(fault)), std::span(stack).first(depth),
                message);
    ::_exit(failure_status);
}

void harness::report_crashes() {
    // The first backtrace loads a library, which a signal handler must not do.
    void* first_frame = nullptr;
    ::backtrace(&first_frame, 1);

    // A stack of its own lets the handler run after the main one has overflowed.
    static std::array<char, std::size_t{1} << 17> handler_stack;
    stack_t stack = {};
    checked(::sigaltstack(nullptr, &stack), "read the signal stack");
    if (stack.ss_flags == SS_DISABLE) {
        stack = {handler_stack.data(), 0, handler_stack.size()};
        checked(::sigaltstack(&stack, nullptr), "set a signal stack");
    }
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
        struct sigaction action = {};
        checked(::sigaction(signal, nullptr, &action), "read a signal's handler");
        if (action.sa_handler == SIG_DFL) {
            action.sa_handler = on_fatal_signal;
            action.sa_flags = SA_ONSTACK;
            checked(::sigaction(signal, &action, nullptr), "set a signal's handler");
        }
    }
}

std::string harness::place(std::uint64_t return_address) {
    std::array<char, 16> digits{};
    char* const end = std::to_chars(digits.begin(), digits.end(), return_address, 16).ptr;
    return std::string(place_prefix).append(digits.data(), end) + "}";
}

}  // namespace strand
