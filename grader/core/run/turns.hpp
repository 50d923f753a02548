/// \file
/// Turns on this machine's cores and devices, among all of Strand's commands and all users. They
/// are locks on files, so a turn ends with its process. docs/instructors/sharing.md has the rules.
#pragma once

#include <sched.h>

#include <optional>
#include <string>

#include "grader/core/toolchain/plan.hpp"

namespace strand {

/// The lock that the whole machine knows by `name`; under STRAND_LOCKS, only those who set it
/// alike.
fs::path machine_lock_file(const std::string& name);

/// Whoever sets cores aside for timing holds this lock, and lists them in its file.
inline constexpr const char* timing_cores_lock = "cores";

/// If cores are set aside, keeps this process and its children off them, except in a TimingTurn.
/// Call it before a second thread starts.
void keep_off_timing_cores();

/// While one of these lives, somebody is waiting for a server's job on this machine.
FileLock claim_right_of_way();
/// For work that nobody waits for: waits until there is no such claim. Call it outside any turn.
void give_way();

/// For compiling and for untimed runs: waits for the timings that they would disturb, and holds
/// further ones off while it lives. A thread must not take one turn within another.
std::optional<FileLock> take_checking_turn();

/// Waits for the checks that would disturb a timing, and moves this thread to the timing cores.
class TimingTurn {
public:
    /// Timings of a device run side by side, and take a DeviceTurn for each run. One that has
    /// further programs to measure must be `alone`, as is any timing of the cores.
    explicit TimingTurn(const Plan& plan, bool alone = true);
    TimingTurn(const TimingTurn&) = delete;
    TimingTurn& operator=(const TimingTurn&) = delete;
    ~TimingTurn();

    /// Whether some check went on for so long that the timing began beside it.
    [[nodiscard]] bool is_disturbed() const { return is_disturbed_; }

private:
    FileLock cores_;
    std::optional<FileLock> timing_;
    std::optional<cpu_set_t> former_cores_;
    bool is_disturbed_ = false;
};

/// A program's use of the plan's device. For a build that has none, it does nothing.
class DeviceTurn {
public:
    enum class Use {
        passage,  ///< A process starts or ends. That only must not meet a timed run.
        untimed,  ///< One run at a time has the device.
        timed,
    };

    DeviceTurn(const Plan& plan, const Build& build)
        : device_(build.devices.empty() ? "" : plan.timed_device) {}
    DeviceTurn(const DeviceTurn&) = delete;
    DeviceTurn& operator=(const DeviceTurn&) = delete;
    ~DeviceTurn() { release(); }

    /// Releases what it holds, and waits for the device.
    void take(Use use);
    void release();

private:
    std::string device_;
    std::optional<FileLock> quiet_;
    std::optional<FileLock> run_;
    std::optional<Use> use_;  ///< Once it has the device.
};

/// Totals for this process. A moment counts once, as the first of these that applies.
struct DeviceUse {
    double held_seconds = 0;     ///< By runs.
    double passage_seconds = 0;  ///< By processes that started or ended.
    double waited_seconds = 0;

    /// The time in which others could not have made a timed run.
    [[nodiscard]] double busy_seconds() const { return held_seconds + passage_seconds; }
};

DeviceUse device_use();

}  // namespace strand
