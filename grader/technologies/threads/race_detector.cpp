#include "grader/technologies/threads/race_detector.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/core/run/monitor.hpp"
#include "grader/core/run/sanitizer_report.hpp"
#include "grader/core/toolchain/commands.hpp"

namespace strand::threads {
namespace {

constexpr const char* race_detector = "ThreadSanitizer";

class RaceMonitor final : public Monitor {
public:
    explicit RaceMonitor(std::string advice) : advice_(std::move(advice)) {}

    Findings examine(const Aftermath& aftermath) override {
        return {aftermath.ended_early ? diagnose_race(aftermath.output, advice_) : std::nullopt};
    }

private:
    std::string advice_;
};

}  // namespace

Build* add_race_detector(Plan& plan, const std::string& advice) {
    if (plan.backend != "cpu") {
        return nullptr;
    }
    if (const auto found = std::ranges::find(plan.builds, race_detector, &Build::name);
        found != plan.builds.end()) {
        return &*found;
    }
    Build build = sanitized_build(race_detector, {"-fsanitize=thread"});
    build.purpose = "data races";
    // The standard library must still know, or its std::shared_ptr would seem to race.
    build.compiler.emplace_back("-D_GLIBCXX_TSAN=1");
    build.variables = {
        "TSAN_OPTIONS=halt_on_error=1:detect_deadlocks=0:report_thread_leaks=0:atexit_sleep_ms=0"};
    build.monitors = {
        [advice](const fs::path&, const Launch&) { return std::make_unique<RaceMonitor>(advice); }};
    // It goes first, since a race may be the cause of what the other sanitizers see.
    return &*plan.builds.insert(plan.builds.begin() + 1, std::move(build));
}

std::optional<Diagnosis> diagnose_race(std::string_view output, const std::string& advice) {
    const std::size_t start = output.find("WARNING: ThreadSanitizer: data race");
    if (start == std::string_view::npos) {
        return std::nullopt;
    }
    std::string message = "Data race: two threads use the same memory, in no fixed order.\n";
    for (const auto& [heading, place] : paragraphs_of(output.substr(start))) {
        if (mentions(heading, " of size ") && mentions(heading, " by ") &&
            !heading.starts_with("Location")) {
            const std::string_view thread = between(heading, " by ", ":");
            message += fmt::format("  {} {} it {}\n", thread.substr(0, thread.find(" (")),
                                   mentions(heading, "rite of") ? "writes" : "reads",
                                   place.empty() ? "outside the solution's lines" : "at " + place);
        }
    }
    return Diagnosis{Verdict::race, excerpt(message + advice)};
}

}  // namespace strand::threads
