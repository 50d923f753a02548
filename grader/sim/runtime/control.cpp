// Test cases, the end of the program, and the findings that libraries make.

#include <cstdlib>
#include <strand_sim/control.hpp>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/streams.hpp"

namespace strand::sim {
namespace {

bool runs_cases = false;
std::uint64_t case_began = 0;  ///< As a region's serial.

void finish_all_devices() {
    for (int device = 0; device < device_count(); ++device) {
        finish_device(device);
    }
}

void end_program(int status, void* /*unused*/) {
    const RuntimeLock lock;
    flush_device_output();
    if (runs_cases) {
        return;
    }
    // A program that gives up need not tidy up.
    if (status == 0) {
        report_leaks(0);
    }
    log_costs();
}

/// Registered before the program's globals are made, so it runs after their destructors.
[[gnu::constructor(101)]] void watch_for_exit() {
    if (::on_exit(end_program, nullptr) != 0) {
        machine_failed("cannot register a function to run at exit");
    }
}

}  // namespace

void begin_case() {
    const RuntimeLock lock;
    runs_cases = true;
    case_began = region_changes;
    finish_all_devices();
    clear_errors();
    clear_costs();
    forget_findings();
    forget_unwritten_copies();
    now.counters = {};
    now.counters.peak_device_bytes = allocated_device_bytes;
}

Counters end_case() {
    const RuntimeLock lock;
    finish_all_devices();
    report_leaks(case_began);
    log_costs();
    return counters();
}

Counters counters() {
    const RuntimeLock lock;
    now.counters.findings = fault_count;
    return now.counters;
}

void report(Kind kind, const char* message) {
    const RuntimeLock lock;
    submit({kind, message, "", on_device() ? running_stack() : stack_here()});
}

void unsupported(const char* feature) {
    const RuntimeLock lock;
    submit_deferred();
    flush_device_output();
    submit_and_exit({Kind::unsupported, text("the simulator does not support %s", feature),
                     unsupported_cure, on_device() ? running_stack() : stack_here()});
}

}  // namespace strand::sim
