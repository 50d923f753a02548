#include "grader/sim/runtime/findings.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "grader/sim/log_format.hpp"
#include "grader/sim/runtime/execution.hpp"
#include "grader/sim/runtime/trials.hpp"
#include "grader/support/text.hpp"

namespace strand::sim {
namespace {

/// More than anyone reads. It bounds the log of a program that goes wrong in many places.
constexpr std::size_t most_findings = 200;

/// Tabs and newlines separate the log's fields and records.
std::string as_field(std::string words) {
    std::ranges::replace_if(words, [](char c) { return c == '\t' || c == '\n'; }, ' ');
    return '\t' + words;
}

std::string as_field(const Stack& stack) {
    std::string words;
    for (const Address frame : stack) {
        words += text(words.empty() ? "%zu" : " %zu", frame);
    }
    return '\t' + words;
}

[[noreturn]] void exit_now(int status) {
    std::fflush(nullptr);
    ::_exit(status);
}

}  // namespace

Stack stack_here(Address frame) {
    Stack stack;
    stack.reserve(most_frames);
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* data) {
            Stack& frames = *static_cast<Stack*>(data);
            int interrupted = 0;
            const Address address = _Unwind_GetIPInfo(context, &interrupted);
            // Readers subtract one from a return address, which a signal's address is not.
            frames.push_back(address + interrupted);
            return frames.size() < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        &stack);
    if (const auto found = std::ranges::find(stack, frame); frame != 0 && found != stack.end()) {
        stack.erase(stack.begin(), found + 1);
    }
    return stack;
}

Stack within(Stack inner, const Stack& outer) {
    inner.insert(inner.end(), outer.begin(), outer.end());
    inner.resize(std::min(inner.size(), most_frames));
    return inner;
}

void submit(const Report& report) {
    if (is_in_trial()) {
        return report.is_note ? void() : fail_trial();
    }
    const RuntimeLock lock;
    Log& log = runtime.log;
    const auto kind = static_cast<std::size_t>(report.kind);
    const auto [first, second] = std::minmax(report.where, report.other);
    if (!log.seen.emplace(report.kind, report.is_note, first, second).second ||
        ++(report.is_note ? log.notes : log.faults) > most_findings) {
        return;
    }
    if (log.directory == nullptr) {
        std::fprintf(stderr, "%s: %s (`strand sim` gives the lines)\n",
                     report.is_note ? "note" : kind_names[kind], report.message.c_str());
        return;
    }
    append_to_log((report.is_note ? "note" : "fault") + as_field(kind_names[kind]) +
                  as_field(report.message) + as_field(report.cure) + as_field(report.where) +
                  as_field(report.origin) + as_field(report.other) + '\n');
}

void submit_and_exit(const Report& report) {
    const RuntimeLock lock;
    runtime.log.faults = 0;
    submit(report);
    exit_now(report.kind == Kind::unsupported ? 3 : 1);
}

void log_trials() {
    if (!std::exchange(runtime.log.has_trials, true)) {
        append_to_log("trials" + as_field(running_stack()) + '\n');
    }
}

void forget_findings() {
    runtime.log = {};
}

void append_to_log(const std::string& lines) {
    const char* directory = runtime.log.directory;
    if (directory == nullptr || lines.empty()) {
        return;
    }
    const std::string path = text("%s/sim-%d.log", directory, ::getpid());
    std::FILE* file = std::fopen(path.c_str(), "ae");
    if (file == nullptr || std::fputs(lines.c_str(), file) < 0 || std::fclose(file) != 0) {
        runtime.log.directory = nullptr;
        machine_failed(text("cannot write %s: %s", path.c_str(), std::strerror(errno)));
    }
}

std::string text(const char* format, ...) {
    std::array<char, 1024> buffer{};
    std::va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(buffer.data(), buffer.size(), format, arguments);
    va_end(arguments);
    return buffer.data();
}

std::uint64_t setting(const char* variable, std::uint64_t otherwise) {
    const char* value = std::getenv(variable);
    const auto number = value == nullptr ? otherwise : parse_number<std::uint64_t>(value);
    if (!number) {
        machine_failed(text("%s is \"%s\". Set it to a whole number.", variable, value));
    }
    return *number;
}

void machine_failed(const std::string& message) {
    if (is_in_trial()) {
        std::raise(SIGKILL);  // By which the parent knows that the program is not to blame.
    }
    const std::string why = "the CUDA simulator cannot go on: " + message;
    std::fprintf(stderr, "%s\n", why.c_str());
    append_to_log("failure" + as_field(why) + '\n');
    exit_now(3);
}

}  // namespace strand::sim
