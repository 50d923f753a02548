#include "grader/core/run/turns.hpp"

#include <atomic>
#include <cmath>

#include "grader/support/interrupt.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"

namespace strand {
namespace {

// A command that was stopped with Ctrl-Z, or runs for hours, must not halt the whole machine.
constexpr double patience_with_timings = 300;
constexpr double patience_with_checks = 60;

std::optional<cpu_set_t> cores_set_aside;
std::atomic<double> seconds_held;
std::atomic<double> seconds_of_passage;
std::atomic<double> seconds_waited;

/// Returns false if `watch` has reached `patience` first.
bool await_lock(FileLock& lock, const Stopwatch& watch = {}, double patience = HUGE_VAL) {
    constexpr useconds_t between_tries = 2000;
    for (; !lock.try_lock(); ::usleep(between_tries)) {
        throw_if_interrupted();
        if (watch.seconds() > patience) {
            return false;
        }
        if (watch.seconds() > 1) {
            progress("waiting for another check or timing on this machine");
        }
    }
    return true;
}

FileLock machine_lock(const std::string& name, bool is_shared = false) {
    return FileLock(machine_lock_file(name),
                    is_shared ? FileLock::Mode::shared : FileLock::Mode::exclusive);
}

/// Any number may be at one activity, but none at the `other` meanwhile. Whoever waits holds the
/// gate, so that it is not overtaken for ever.
FileLock join_activity(const char* activity, const char* other, double patience, bool& gave_up) {
    const Stopwatch watch;
    FileLock gate = machine_lock("activity-gate");
    FileLock others = machine_lock(other);
    FileLock own = machine_lock(activity, true);
    gave_up = !await_lock(gate, watch, patience) || !await_lock(others, watch, patience);
    await_lock(own, watch, patience);
    return own;
}

}  // namespace

fs::path machine_lock_file(const std::string& name) {
    // Not TMPDIR, which may differ from user to user and from job to job.
    const std::optional<std::string> group = environment_variable("STRAND_LOCKS");
    return "/tmp/strand-" + (group ? *group + "-" : "") + name + ".lock";
}

void keep_off_timing_cores() {
    const fs::path file = machine_lock_file(timing_cores_lock);
    if (::access(file.c_str(), R_OK) != 0 || machine_lock(timing_cores_lock, true).try_lock()) {
        return;
    }
    cpu_set_t aside = {};
    cpu_set_t rest;
    checked(::sched_getaffinity(0, sizeof rest, &rest), "list the cores");
    const std::string list = read_file(file);
    for (const std::string_view number : split(list, ',')) {
        if (const auto core = parse_number<std::size_t>(number)) {
            CPU_SET(*core, &aside);
            CPU_CLR(*core, &rest);
        }
    }
    // A command that is allowed no other cores waits for timings instead.
    if (CPU_COUNT(&aside) > 0 && ::sched_setaffinity(0, sizeof rest, &rest) == 0) {
        cores_set_aside = aside;
    }
}

std::optional<FileLock> take_checking_turn() {
    // Where nobody can make a lock, nobody can be timing.
    if (cores_set_aside || ::access("/tmp", W_OK) != 0) {
        return std::nullopt;
    }
    bool gave_up = false;
    return join_activity("checking", "timing", patience_with_timings, gave_up);
}

TimingTurn::TimingTurn(const Plan& plan, bool alone)
    : cores_(machine_lock("timing-cpu", !alone && !plan.main().devices.empty())) {
    if (FileLock gate = machine_lock("timing-gate"); await_lock(gate)) {
        await_lock(cores_);
    }
    timing_ = join_activity("timing", "checking", patience_with_checks, is_disturbed_);
    // A control group may forbid those cores, and the timing then stays on its own.
    if (cpu_set_t now; cores_set_aside && ::sched_getaffinity(0, sizeof now, &now) == 0 &&
                       ::sched_setaffinity(0, sizeof now, &*cores_set_aside) == 0) {
        former_cores_ = now;
    }
}

TimingTurn::~TimingTurn() {
    if (former_cores_) {
        ::sched_setaffinity(0, sizeof *former_cores_, &*former_cores_);
    }
}

void DeviceTurn::take(Use use) {
    release();
    if (device_.empty()) {
        return;
    }
    const Stopwatch watch;
    FileLock gate = machine_lock("device-gate-" + device_);
    await_lock(gate, watch);
    if (use != Use::untimed) {
        await_lock(quiet_.emplace(machine_lock("quiet-" + device_, use == Use::passage)), watch);
    }
    if (use != Use::passage) {
        await_lock(run_.emplace(machine_lock("timing-" + device_)), watch);
    }
    seconds_waited += watch.seconds();
    since_taken_ = {};
}

void DeviceTurn::release() {
    if (run_ || quiet_) {
        (run_ ? seconds_held : seconds_of_passage) += since_taken_.seconds();
    }
    run_.reset();
    quiet_.reset();
}

DeviceUse device_use() {
    return {seconds_held, seconds_of_passage, seconds_waited};
}

}  // namespace strand
