/// \file
/// Findings on their way into the log. `results.cpp` reads it and turns addresses into lines.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <set>
#include <strand_sim/primitives.hpp>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "grader/sim/runtime/basics.hpp"

namespace strand::sim {

/// Return addresses, the innermost first.
using Stack = std::vector<Address>;

/// The caller's frames further out than `frame`, or all of them if that is none of them.
Stack stack_here(Address frame = 0);

/// `inner` followed by as much of `outer` as is worth keeping.
Stack within(Stack inner, const Stack& outer);

struct Report {
    Kind kind;
    /// "{origin}" and "{other}" stand for the lines of those stacks.
    std::string message;
    const char* cure = "";
    Stack where = stack_here();
    Stack origin = {};  ///< Where the memory was allocated.
    Stack other = {};   ///< A second place that has a part in it.
    bool is_note = false;
};

/// What was logged since forget_findings().
struct Log {
    std::set<std::tuple<Kind, bool, Stack, Stack>> seen;
    std::uint64_t faults = 0;
    std::uint64_t notes = 0;
    bool has_trials = false;
    const char* directory = std::getenv("STRAND_SIM_LOG");
};

/// Logs a finding, unless one of its kind came from the same places before.
void submit(const Report& report);

/// Logs what is worth knowing, but no fault.
inline void submit_note(Report report) {
    report.is_note = true;
    submit(report);
}

/// Logs a finding after which the program cannot go on, and ends it.
[[noreturn]] void submit_and_exit(const Report& report);

/// Logs that the running thread's read starts trials, which take time and memory of their own.
void log_trials();

/// Lets findings that were logged before be logged again.
void forget_findings();

/// Appends whole lines to the log, if there is one.
void append_to_log(const std::string& lines);

/// `sprintf` into a string. The runtime is linked into programs that may not have fmt.
[[gnu::format(printf, 1, 2)]] std::string text(const char* format, ...);

/// The whole number in an environment variable, or `otherwise` if it is not set.
std::uint64_t setting(const char* variable, std::uint64_t otherwise);

/// Ends the program because the machine cannot give the simulator what it needs.
[[noreturn]] void machine_failed(const std::string& message);

/// The same, with the words for `errno`, unless a system call has `succeeded`.
inline void check_system_call(bool succeeded, const char* action) {
    if (!succeeded) {
        machine_failed(text("cannot %s: %s", action, std::strerror(errno)));
    }
}

}  // namespace strand::sim
