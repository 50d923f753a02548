#include "grader/core/run/turns.hpp"

#include <cmath>
#include <mutex>

#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"

namespace strand {
namespace {

// A command that was stopped with Ctrl-Z, or runs for hours, must not halt the whole machine.
constexpr double patience_with_timings = 300;
constexpr double patience_with_checks = 60;
constexpr double patience_with_students = 300;

constexpr const char* right_of_way_lock = "students";

std::optional<cpu_set_t> cores_set_aside;

/// Keeps the DeviceUse of all this process's threads.
class DeviceClock {
public:
    /// Each is how many more turns are in that state from now on.
    DeviceUse change(int running, int passing, int waiting) {
        const std::scoped_lock lock(mutex_);
        const double passed = std::exchange(since_change_, {}).seconds();
        if (running_ > 0) {
            total_.held_seconds += passed;
        } else if (passing_ > 0) {
            total_.passage_seconds += passed;
        } else if (waiting_ > 0) {
            total_.waited_seconds += passed;
        }
        running_ += running;
        passing_ += passing;
        waiting_ += waiting;
        return total_;
    }

    void count(DeviceTurn::Use use, int more) {
        const bool is_passage = use == DeviceTurn::Use::passage;
        change(is_passage ? 0 : more, is_passage ? more : 0, 0);
    }

private:
    std::mutex mutex_;
    Stopwatch since_change_;
    DeviceUse total_;
    int running_ = 0;
    int passing_ = 0;
    int waiting_ = 0;
} device_clock;

struct DeviceWait {
    DeviceWait() { device_clock.change(0, 0, 1); }
    DeviceWait(const DeviceWait&) = delete;
    DeviceWait& operator=(const DeviceWait&) = delete;
    ~DeviceWait() { device_clock.change(0, 0, -1); }
};

/// Returns false if `watch` has reached `patience` first.
bool await_lock(FileLock& lock, const Stopwatch& watch = {}, double patience = HUGE_VAL,
                const char* activity = "waiting for another check or timing on this machine") {
    constexpr double silent_seconds = 1;
    if (lock.lock_within(silent_seconds - watch.seconds())) {
        return true;
    }
    progress(activity);
    return lock.lock_within(patience - watch.seconds());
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

FileLock claim_right_of_way() {
    FileLock claim = machine_lock(right_of_way_lock, true);
    claim.lock_within(1);  // Whoever gives way holds it for a moment.
    return claim;
}

void give_way() {
    if (::access(machine_lock_file(right_of_way_lock).c_str(), R_OK) == 0) {
        FileLock unclaimed = machine_lock(right_of_way_lock);
        await_lock(unclaimed, {}, patience_with_students,
                   "waiting while the server checks students' solutions");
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
    const DeviceWait wait;
    const Stopwatch watch;
    FileLock gate = machine_lock("device-gate-" + device_);
    await_lock(gate, watch);
    if (use != Use::untimed) {
        await_lock(quiet_.emplace(machine_lock("quiet-" + device_, use == Use::passage)), watch);
    }
    if (use != Use::passage) {
        await_lock(run_.emplace(machine_lock("timing-" + device_)), watch);
    }
    use_ = use;
    device_clock.count(use, 1);
}

void DeviceTurn::release() {
    if (const std::optional<Use> use = std::exchange(use_, std::nullopt)) {
        device_clock.count(*use, -1);
    }
    run_.reset();
    quiet_.reset();
}

DeviceUse device_use() {
    return device_clock.change(0, 0, 0);
}

}  // namespace strand
