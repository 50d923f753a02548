#include "grader/technologies/cuda/simulator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <utility>

#include "grader/core/toolchain/cache.hpp"
#include "grader/core/toolchain/commands.hpp"
#include "grader/core/toolchain/trusted.hpp"
#include "grader/sim/command.hpp"
#include "grader/sim/compiler/refusal.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/progress.hpp"
#include "grader/technologies/cuda/counters.hpp"
#include "grader/technologies/cuda/nvcc.hpp"
#include "grader/technologies/cuda/profile/profile.hpp"

namespace strand::cuda {
namespace {

constexpr std::size_t most_log_bytes = std::size_t{16} << 20;

/// One slip, such as a missing bounds test, shows on every line that it reaches. So only the first
/// of a kind is told in full.
std::string describe(const sim::Finding& first, std::span<const sim::Finding> findings) {
    constexpr std::size_t most_places = 5;
    std::vector<std::string> places = {fmt::format("{}:{}", first.file, first.line)};
    for (const sim::Finding& finding : findings) {
        const std::string place = fmt::format("{}:{}", finding.file, finding.line);
        if (finding.kind == first.kind && !finding.file.empty() && places.size() <= most_places &&
            std::ranges::count(places, place) == 0) {
            places.push_back(place);
        }
    }
    const std::span others = std::span(places).subspan(1);
    return sim::render_finding(first) +
           (others.empty() ? ""
                           : fmt::format("    Also at {}, perhaps from the same mistake.\n",
                                         fmt::join(others, ", ")));
}

/// The findings other than leaks and notes.
std::optional<Diagnosis> diagnose_findings(const sim::Results& results) {
    constexpr std::size_t most_kinds = 3;
    const std::map<std::string, Verdict> verdicts = {{"race", Verdict::race},
                                                     {"barrier", Verdict::deadlock},
                                                     {"hang", Verdict::timeout},
                                                     {"launch", Verdict::crash},
                                                     {"unsupported", Verdict::unsupported}};
    std::vector<sim::Finding> faults = results.findings;
    std::erase_if(faults,
                  [](const sim::Finding& one) { return one.is_note || one.kind == "leak"; });
    if (faults.empty()) {
        return std::nullopt;
    }
    std::set<std::string> kinds;
    std::string message;
    for (const sim::Finding& fault : faults) {
        if (kinds.size() < most_kinds && kinds.insert(fault.kind).second) {
            message += describe(fault, faults);
        }
    }
    const std::string& kind = faults[0].kind;
    return Diagnosis{verdicts.contains(kind) ? verdicts.at(kind) : Verdict::memory_error,
                     std::string(trim(shorten_paths(message)))};
}

/// Reads the logs that the simulator leaves in the driver's folder.
class LogMonitor final : public Monitor {
public:
    LogMonitor(fs::path folder, int devices) : folder_(std::move(folder)), devices_(devices) {}

    [[nodiscard]] Arguments variables() const override {
        return {"STRAND_SIM_LOG=" + folder_.string(),
                fmt::format("STRAND_SIM_DEVICES={}", devices_)};
    }

    Findings examine(const Aftermath& aftermath) override {
        std::string log;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
            if (entry.path().extension() == ".log" && log.size() < most_log_bytes) {
                log += news_in(entry);
            }
        }
        sim::Results results =
            sim::read_log(log, aftermath.symbolizer,
                          aftermath.wants_tally ? sim::LineDetail::include : sim::LineDetail::skip);
        Findings findings = findings_of(results);
        if (aftermath.wants_tally) {
            findings.tally = std::make_shared<TrafficTally>(std::move(results));
        }
        return findings;
    }

private:
    std::string news_in(const fs::path& log) {
        // The submission can put anything here: follow no link, and wait for no pipe.
        const Descriptor file(::open(log.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
        struct stat status = {};
        std::size_t& seen = bytes_read_[log];
        if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
            std::cmp_less_equal(status.st_size, seen)) {
            return "";
        }
        std::string news(std::min(status.st_size - seen, most_log_bytes), '\0');
        news.resize(checked(::pread(file.get(), news.data(), news.size(), static_cast<off_t>(seen)),
                            "read the simulator's log"));
        seen += news.size();
        return news;
    }

    fs::path folder_;
    int devices_;
    std::map<fs::path, std::size_t> bytes_read_;
};

/// Shares out the cores, and shows how far the first process to start has got.
class ProgressMonitor final : public Monitor {
public:
    ProgressMonitor(const fs::path& folder, int processes)
        : gauge_(folder / "progress"), processes_(std::max(processes, 1)) {}

    [[nodiscard]] Arguments variables() const override {
        return sim::share_of_cores(processes_) +
               Arguments{"STRAND_SIM_PROGRESS=" + gauge_.string()};
    }

    Motion motion() override {
        if (const std::string position = sim::describe_progress(gauge_); !position.empty()) {
            progress("simulating: " + position);
        }
        return Motion::unknown;
    }

    Findings examine(const Aftermath& /*aftermath*/) override { return {}; }

private:
    fs::path gauge_;
    int processes_;
};

Precompiled precompile(const Arguments& command, const std::vector<fs::path>& stamped) {
    const fs::path kept =
        cached("simulator-headers", toolchain_stamp(command, stamped), [&](const fs::path& folder) {
            run_trusted(command + Arguments{"--make-pch", folder}, "the simulator's headers");
            make_readable(folder);
        });
    return {kept, {"--pch", kept}};
}

}  // namespace

Build simulator_build(int architecture, bool with_thrust) {
    using namespace cuda_counter;
    const Arguments command = {helper_program("strand-simcc"), "--cxx", host_compiler(),
                               fmt::format("--arch={}", architecture)};
    Build build = device_build();
    build.name = "simulator";
    build.purpose = "races, bad accesses and leaks on the device";
    build.remedy = "run `make` to install what is missing";
    build.compiler = command + Arguments{"--expt-relaxed-constexpr"} + sanitizer_guards();
    build.passes = {build.compiler, build.compiler + Arguments{"-DSTRAND_SIM_HOST_PASS"}};
    build.statuses = {
        {static_cast<int>(sim::CompilerStatus::unsupported), Verdict::unsupported},
        {static_cast<int>(sim::CompilerStatus::bad_usage), Verdict::grader_error},
        {static_cast<int>(sim::CompilerStatus::machine_failed), Verdict::grader_error}};
    build.stamped = {runtime_directory() / "include" / "cuda_sim",
                     runtime_directory() / "lib" / "strand_sim_runtime.o"};
    build.precompiled = [headers = with_thrust ? command + Arguments{"--thrust"} : command,
                         stamped = build.stamped] { return precompile(headers, stamped); };
    build.linker = command;
    build.is_slow = build.pretends_devices = build.makes_tally = true;
    build.counters = {launches,      cuda_counter::threads, largest_launch, bytes_read,
                      bytes_written, bytes_to_device,       bytes_to_host,  devices,
                      peak_bytes};
    build.monitors = {[](const fs::path& folder, const Launch& launch) {
        return std::make_unique<LogMonitor>(folder, launch.devices);
    }};
    return build;
}

Build without_checks(Build simulator) {
    simulator.role = Role::tool;
    simulator.compiler.emplace_back("--unchecked");
    // Headers of its own would take longer to make than one solution saves by them.
    simulator.precompiled = [] { return std::optional<Precompiled>(); };
    simulator.is_slow = simulator.makes_tally = false;
    simulator.monitors.emplace_back([](const fs::path& folder, const Launch& launch) {
        return std::make_unique<ProgressMonitor>(folder, launch.processes);
    });
    return simulator;
}

Arguments editor_flags() {
    const std::string lines = read_file(runtime_directory() / "lib" / "sim_lint_flags.txt");
    Arguments flags = {"-isystem" + (runtime_directory() / "include" / "cuda_sim").string()};
    for (const std::string_view flag : split(lines, '\n')) {
        flags.emplace_back(flag);
    }
    return flags;
}

Findings findings_of(const sim::Results& results) {
    if (!results.machine_failure.empty()) {
        return {Diagnosis{Verdict::grader_error,
                          "Not the solution's fault: " + results.machine_failure}};
    }
    Findings findings = {diagnose_findings(results), Diagnosis()};
    for (const sim::Finding& finding : results.findings) {
        const std::string text(trim(shorten_paths(sim::render_finding(finding))));
        if (finding.is_note) {
            findings.notes.emplace_back(
                shorten_paths(fmt::format("{}:{}", finding.file, finding.line)), text);
            findings.gap = finding.kind == "unsupported" ? text : findings.gap;
        } else if (finding.kind == "leak" && findings.leak->verdict == Verdict::pass) {
            findings.leak = {Verdict::memory_error, text};
        }
    }
    if (const auto& read = results.cause_of_trials) {
        findings.burden = shorten_paths(fmt::format(
            "{}:{}: a kernel may read a value here that nothing wrote. The simulator then runs it "
            "several times over with other values, which takes time and memory that are not the "
            "solution's. Give the value a first one, and check again.",
            read->file, read->line));
    }
    return findings;
}

}  // namespace strand::cuda
