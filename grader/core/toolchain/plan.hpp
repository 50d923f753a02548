/// \file
/// How solutions of one assignment are built, started and watched on this machine. The core plans
/// for plain C++, and each technology that the assignment uses adds to that.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/core/course/check_settings.hpp"
#include "grader/core/course/sources.hpp"
#include "grader/core/report/verdict.hpp"
#include "grader/core/sandbox/sandbox.hpp"
#include "grader/harness/counters.hpp"

namespace strand {

class Builder;
class Launcher;
class Monitor;
struct Launch;
struct Program;

enum class Role {
    main,         ///< Runs every case, and is timed if anything is.
    closer_look,  ///< Runs the small cases again, to find faults that an answer does not show.
    stand_in,     ///< Takes that look instead, at a solution that is `unsupported` there.
    debug,        ///< For gdb.
    tool,         ///< For `strand run`, where the main build has checks that make it slow.
};

/// A folder of precompiled headers, and the options that make the compiler use it.
struct Precompiled {
    fs::path folder;
    Arguments options;
};

/// One way of building and running a solution.
struct Build {
    Role role = Role::main;
    std::string name = {};     ///< In reports, and for `accept_without`.
    std::string purpose = {};  ///< What a closer look finds, as in "data races".
    std::string remedy = {};   ///< What to do on a machine where it does not work.
    std::string caveat = {};   ///< What a stand-in misses. A report that needed it is flagged so.

    Arguments compiler = {};               ///< With its own flags. The plan's are added.
    std::string compile_option = "-c";     ///< What makes the compiler stop short of linking.
    Arguments language = {};               ///< For a file whose extension does not tell.
    std::string host_prefix = {};          ///< Hands an option on to the C++ compiler behind it.
    std::string failure_name = "compile";  ///< Of the case that reports its errors.
    /// If the compiler reads a file more than once: for each time, a command that reads it so.
    std::vector<Arguments> passes = {};
    /// Exit statuses of the compiler that mean something other than wrong code.
    std::map<int, Verdict> statuses = {};
    /// Unset if the compiler is the host's, for which the builder has headers of its own.
    std::function<std::optional<Precompiled>()> precompiled = {};
    /// May find that a compile error is the compiler's fault, and say so in `refused`.
    std::function<void(const Builder&, const Submission&, Program& refused)> second_opinion = {};
    std::vector<fs::path> stamped = {};  ///< Files that its output depends on, unnamed in commands.

    Arguments linker = {};
    std::string linker_prefix = "-Wl,";
    Arguments linker_options = {};
    Arguments libraries = {};
    std::vector<fs::path> probes = {};  ///< Sources that are built as part of the driver.
    bool is_sanitized = false;          ///< A sanitizer stands in front of the C library.

    Arguments wrapper = {};  ///< A tool that the program runs under.
    Arguments gdb_options = {};
    Arguments variables = {};            ///< NAME=VALUE.
    std::vector<fs::path> devices = {};  ///< While they work, a program may seem to be stuck.
    bool is_slow = false;                ///< It gets more time, and no large case.
    bool pretends_devices = false;       ///< It can give a case as many devices as that asks for.
    bool makes_tally = false;            ///< On a `profile` case.
    std::string timeout_advice = {};
    std::vector<Counter> counters = {};  ///< What every run must measure.
    /// Each process gets one of each, for its folder.
    std::vector<std::function<std::unique_ptr<Monitor>(const fs::path&, const Launch&)>> monitors =
        {};
};

/// Macros or functions that a solution has no honest use for. One that names them is flagged.
struct OffLimits {
    std::string prefix;  ///< Of their names, as C++ spells them.
    std::string effect;  ///< As in "hides messages from the rules".
};

struct Plan {
    std::string backend = "cpu";  ///< As reports name it.
    std::vector<Build> builds;    ///< The main one first.
    Arguments flags;              ///< For every compiler: include paths and macros.
    Arguments host_flags;         ///< For every C++ compiler, also behind another.
    std::function<Arguments()> editor_flags = [] { return Arguments{"-xc++"}; };
    /// Headers whose probes use each technology in a way that is known to be good.
    std::vector<std::string> known_good;
    /// Set if marks come from another compiler than the main build's. `skipped` if it is not here.
    /// `briefly` lets it leave out what the main build has covered.
    std::function<Program(const Builder&, const Submission&, bool briefly)> compile_as_marked;

    std::shared_ptr<const Launcher> launcher;  ///< Set if each worker is a process.
    Admitted admitted;
    int usual_workers = 1;  ///< For a user's own input.

    std::optional<std::string> obstacle_to_timing;
    std::string timed_device = "cpu";  ///< One timing at a time runs on it.
    double most_bytes_per_second = 0;  ///< More than one worker can move. 0 if unknown.
    std::vector<OffLimits> off_limits;
    std::optional<Counter> worker_seconds;
    std::optional<Counter> message_bytes;

    std::vector<std::string> tools;     ///< With their versions.
    std::vector<std::string> hardware;  ///< Both are for reports.
    std::vector<std::string> notes;     ///< For whoever reads one.
    std::vector<std::string> accept_without;

    [[nodiscard]] const Build& main() const { return builds.front(); }
    /// The quickest way to an answer: the build for a tool if there is one, or else the main one.
    [[nodiscard]] const Build& tool() const;
    [[nodiscard]] std::vector<const Build*> with_role(Role role) const;
    /// The main build and the closer looks: what every check needs.
    [[nodiscard]] std::vector<const Build*> checks() const;
};

/// What a plan is made for.
struct Demands {
    const Assignment& assignment;
    std::string backend;  ///< "auto", or a name that the technologies know.
    bool runs_here;       ///< Otherwise its programs are only built.
    TomlTable settings;   ///< The technology's own table of `course.toml`.
};

/// The plan for C++ alone.
Plan plain_plan(const Assignment& assignment);

/// Throws MachineError if this machine cannot give the `backend` that is asked for.
Plan make_plan(const Assignment& assignment, const std::string& backend = "auto",
               bool runs_here = true);

}  // namespace strand
