// Test cases, the end of the program, and the findings that libraries make.

#include <cstdlib>
#include <strand_sim/control.hpp>

#include "grader/sim/runtime/access.hpp"
#include "grader/sim/runtime/api.hpp"
#include "grader/sim/runtime/deferred.hpp"
#include "grader/sim/runtime/streams.hpp"

namespace strand::sim {
namespace {

void finish_all_devices() {
    for (int device = 0; device < device_count(); ++device) {
        finish_device(device);
    }
}

/// Findings that nothing has excused by the end of the program or its test case.
void submit_open_questions() {
    submit_host_looks();
    submit_unobserved_spoilers();
}

void end_program(int status, void* /*unused*/) {
    const RuntimeLock lock;
    flush_device_output();
    if (runtime.runs_cases) {
        return;
    }
    end_interval();
    submit_open_questions();
    // A program that gives up need not tidy up.
    if (status == 0) {
        report_leaks();
    }
    log_costs();
}

/// Runs before the program's globals are made, so end_program() runs after their destructors.
[[gnu::constructor(101)]] void begin_program() {
    std::construct_at(&runtime);
    if (::on_exit(end_program, nullptr) != 0) {
        machine_failed("cannot register a function to run at exit");
    }
}

}  // namespace

constinit RuntimeStorage runtime_storage;

void begin_case() {
    const RuntimeLock lock;
    runtime.runs_cases = true;
    runtime.case_began = runtime.memory.changes;
    finish_all_devices();
    clear_errors();
    clear_costs();
    forget_findings();
    forget_unwritten_copies();
    runtime.unwritten.steps_in_trials = 0;
    runtime.counters = {};
    runtime.counters.peak_device_bytes = runtime.devices.allocated_bytes;
}

Counters end_case() {
    const RuntimeLock lock;
    finish_all_devices();
    submit_open_questions();
    report_leaks_of_case();
    log_costs();
    return counters();
}

void begin_interval() {
    if (const RuntimeLock lock; observer != nullptr) {
        observer->begin_interval();
    }
}

void end_interval() {
    if (const RuntimeLock lock; observer != nullptr) {
        observer->end_interval();
    }
}

Counters counters() {
    const RuntimeLock lock;
    runtime.counters.findings = runtime.log.faults;
    return runtime.counters;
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
