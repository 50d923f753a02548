/// \file
/// How a technology starts a driver, and what its tools find there.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "grader/core/run/diagnosis.hpp"
#include "grader/core/toolchain/builder.hpp"

namespace strand {

class Tally;

/// What is fixed for the life of a driver's process.
struct Launch {
    int processes = 0;  ///< 0 if there is no launcher.
    int devices = 1;

    auto operator<=>(const Launch&) const = default;
};

/// Starts a process for each worker.
class Launcher {
public:
    virtual ~Launcher() = default;

    /// Runs `each`, which starts `program`, `count` times. The first runs under `debugger`, if any.
    [[nodiscard]] virtual Command command(const Program& program, const Command& each, int count,
                                          const Arguments& debugger) const = 0;
    /// Whether the command can run in the sandbox.
    [[nodiscard]] virtual bool is_confined() const { return true; }
};

/// What a run has left behind.
struct Aftermath {
    std::string_view output;
    const Symbolizer& symbolizer;
    /// Otherwise what looks like a tool's report in the output is the solution's own.
    bool ended_early = false;
    bool is_stuck = false;
    bool wants_tally = false;
};

/// A solution left the order of some events to chance, and its probe can force others.
struct Freedom {
    std::string cause;   ///< What left it open, and where.
    std::string advice;  ///< What to do if the result depends on it.
    /// Each as in "when higher ranks go first". All are legal, so all must give the right answer.
    std::vector<std::string> schedules;
};

struct Findings {
    std::optional<Diagnosis> fault = {};
    std::optional<Diagnosis> leak = {};  ///< Set, if only to a pass, when leaks were looked for.
    /// What costs no marks: its place, and its text.
    std::vector<std::pair<std::string, std::string>> notes = {};
    std::shared_ptr<const Tally> tally = {};
    std::optional<Freedom> freedom = {};
    /// Where the tool has computed something else than the real machine would. A wrong answer or a
    /// crash may then be the tool's.
    std::optional<std::string> gap = {};
    /// Why the tool has needed more time or memory than usual. It may then have passed a limit.
    std::optional<std::string> burden = {};
};

enum class Motion {
    unknown,
    moving,
    spinning,  ///< Every worker waits for another, and burns CPU time in doing so.
};

/// Watches one driver for one tool.
class Monitor {
public:
    virtual ~Monitor() = default;

    /// NAME=VALUE, for the driver.
    [[nodiscard]] virtual Arguments variables() const { return {}; }
    /// Since it was last asked.
    virtual Motion motion() { return Motion::unknown; }
    /// Called after every run, also one that went well.
    virtual Findings examine(const Aftermath& aftermath) = 0;
    /// `aftermath.output` up to the tool's own words.
    [[nodiscard]] virtual std::string_view own_output(const Aftermath& aftermath) const {
        return aftermath.output;
    }
};

/// A driver that is about to start.
struct Departure {
    Command command;
    std::vector<std::unique_ptr<Monitor>> monitors;
};

/// Readies `program` to run in `folder`, under `debugger` if there is one.
Departure prepare_launch(const Plan& plan, const Program& program, const Launch& launch,
                         const fs::path& folder, const Arguments& debugger = {});

}  // namespace strand
