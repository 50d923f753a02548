/// \file
/// Findings on their way into the log. `results.cpp` reads it and turns addresses into lines.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <strand_sim/primitives.hpp>
#include <string>
#include <utility>

namespace strand::sim {

using Address = std::uintptr_t;

inline Address address_of(const volatile void* pointer) {
    return reinterpret_cast<Address>(pointer);
}

inline unsigned char* bytes_at(Address address) {
    return reinterpret_cast<unsigned char*>(address);
}

/// Where the function that this stands in will return to. It identifies the caller's line.
#define STRAND_SIM_CALLER strand::sim::address_of(__builtin_return_address(0))

/// Return addresses, the innermost first.
class Stack {
public:
    Stack() = default;
    explicit Stack(Address only) : frames_{only}, size_(1) {}
    static Stack here();
    /// The frames further out than `frame`, or all of them if that is none of them.
    static Stack outside(Address frame);

    /// This stack followed by as much of `outer` as fits.
    [[nodiscard]] Stack within(const Stack& outer) const;
    [[nodiscard]] std::uint64_t hash() const;
    [[nodiscard]] std::string text() const;

private:
    std::array<Address, 40> frames_{};
    std::size_t size_ = 0;
};

struct Report {
    Kind kind;
    /// "{origin}" and "{other}" stand for the lines of those stacks.
    std::string message;
    const char* cure = "";
    Stack where = Stack::here();
    Stack origin = {};  ///< Where the memory was allocated.
    Stack other = {};   ///< A second place that has a part in it.
    bool is_note = false;
};

/// Logs a finding, unless one of its kind came from the same places before.
void submit(const Report& report);

/// Logs what is worth knowing, but no fault.
void submit_note(Report report);

/// Logs a finding after which the program cannot go on, and ends it.
[[noreturn]] void submit_and_exit(const Report& report);

/// Lets findings that were logged before be logged again.
void forget_findings();

/// How many were logged since forget_findings(), notes left out.
std::uint64_t fault_count();

/// Appends whole lines to the log, if there is one.
void append_to_log(const std::string& lines);

/// `sprintf` into a string. The runtime is linked into programs that may not have fmt.
[[gnu::format(printf, 1, 2)]] std::string text(const char* format, ...);

/// The whole number in an environment variable, or `otherwise` if it is not set.
std::uint64_t setting(const char* variable, std::uint64_t otherwise);

/// Ends the program because the machine cannot give the simulator what it needs.
[[noreturn]] void machine_failed(const std::string& message);

}  // namespace strand::sim
