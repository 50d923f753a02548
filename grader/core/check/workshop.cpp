#include "grader/core/check/workshop.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grader/core/toolchain/configured.hpp"
#include "grader/core/toolchain/trusted.hpp"
#include "grader/support/locations.hpp"
#include "grader/support/parallel.hpp"
#include "grader/support/resources.hpp"

namespace strand {
namespace {

constexpr std::size_t printed_limit = std::size_t{1} << 20;
constexpr std::size_t task_limit = 1024;
/// Limits grow by this many bytes for each byte of input.
constexpr std::size_t room_per_input_byte = 32;

std::vector<fs::path> with_course(std::vector<fs::path> hidden, const Assignment& assignment) {
    hidden.insert(hidden.end(), {assignment.course_root, cache_directory()});
    if (const auto home = environment_variable("HOME"); home && *home != "/") {
        hidden.emplace_back(*home);
    }
    return hidden;
}

/// What a tool has done that may explain a failure as well as the solution does.
std::optional<std::string> tools_share_in(const Attempt& attempt) {
    if (attempt.findings.fault) {
        return std::nullopt;
    }
    switch (attempt.verdict) {
        case Verdict::wrong_answer:
        case Verdict::crash:
            return attempt.findings.gap;
        case Verdict::limit_exceeded:
        case Verdict::timeout:
            return attempt.findings.burden;
        default:
            return std::nullopt;
    }
}

}  // namespace

Workshop::Workshop(Assignment assignment, Plan plan, std::vector<fs::path> hidden)
    : assignment_(std::move(assignment)),
      plan_(std::move(plan)),
      workspace_(plan_.admitted, with_course(std::move(hidden), assignment_)),
      builder_(assignment_, plan_, workspace_),
      judge_([this] { return build_judge(assignment_); }) {}

Launch Workshop::launch_for(const Build& build, int processes, int devices) const {
    return {plan_.launcher ? processes : 0, build.pretends_devices ? devices : 1};
}

Session Workshop::open_session(const Program& program, int processes, int devices) const {
    return {builder_, program, launch_for(program.build, processes, devices)};
}

Limits Workshop::limits_for(std::size_t input_bytes, int workers, Patience patience) const {
    patience = keeps_limits_ ? std::min(patience, Patience::large) : patience;
    const CaseLimits& limits = assignment_.limits;
    return {.seconds = limits.seconds * static_cast<int>(patience),
            .memory_bytes = patience == Patience::unmarked
                                ? usable_memory_bytes() / 10 * 9
                                : (limits.memory_mib << 20) + room_per_input_byte * input_bytes,
            .output_bytes = printed_limit,
            .tasks = task_limit + 8 * static_cast<std::size_t>(workers)};
}

RunOrder Workshop::order_for(const PreparedInput& input, Patience patience) const {
    const std::size_t bytes = fs::file_size(input.file);
    return {.input = input.file,
            .workers = input.workers,
            .limits = limits_for(bytes, input.workers, patience),
            .answer_bytes = (assignment_.limits.output_mib << 20) + room_per_input_byte * bytes,
            .one_rank = input.one_rank};
}

PreparedInput Workshop::prepare(harness::Question question, const CaseSpec& spec) {
    const auto folder = workspace_.private_folder();
    const fs::path file = folder->path() / "input";
    harness::JudgeReply reply = judge_.ask({.question = question, .spec = spec, .input = file});
    return {folder, file, spec.workers, reply.workload, std::move(reply.warnings), spec.one_rank};
}

Attempt Workshop::attempt(Session& session, const RunOrder& order) {
    Attempt first = assess(session, order, session.run(order));
    if (const std::optional<std::string> excuse = tools_share_in(first)) {
        first.verdict = Verdict::unsupported;
        first.message = *excuse + "\nThis may be why the case failed: " + first.message;
    }
    if (!order.tries_schedules || !first.findings.freedom) {
        return first;
    }
    // A forced schedule may share the work out unfairly, so only the first run is held to the
    // rules.
    const auto is_right = [](const Attempt& run) {
        return run.verdict == Verdict::pass || run.verdict == Verdict::rule_broken;
    };
    const Freedom& freedom = *first.findings.freedom;
    if (!is_right(first) && (!is_fault(first.verdict) || first.verdict == Verdict::timeout)) {
        return first;
    }
    RunOrder forced = order;
    forced.limits.seconds *= 3;  // Holding workers back takes time that is not the solution's.
    for (const std::string& schedule : freedom.schedules) {
        ++forced.schedule;
        Attempt other = assess(session, forced, session.run(forced));
        if (leaves_mark_open(other.verdict) && is_right(first)) {
            return other;
        }
        if (!leaves_mark_open(other.verdict) && is_right(other) != is_right(first)) {
            Attempt failed = is_right(other) ? first : other;
            failed.verdict = Verdict::race;
            failed.message = fmt::format(
                "{}, and the result depends on the order: it is {} {}, but {} in another legal "
                "order. {}\nWhat went wrong then: {}",
                freedom.cause, is_right(other) ? "right" : "wrong", schedule,
                is_right(other) ? "wrong" : "right", freedom.advice, failed.message);
            return failed;
        }
    }
    return first;
}

Attempt Workshop::assess(const Session& session, const RunOrder& order, Attempt attempt) {
    if (attempt.verdict != Verdict::pass) {
        return attempt;
    }
    Counters& counters = attempt.measurements.counters;
    // The judge would pass over a rule whose counter is missing.
    for (const Counter& counter : session.build().counters) {
        if (!counters.has(counter.name)) {
            attempt.verdict = Verdict::rule_broken;
            attempt.message = fmt::format(
                "The run did not measure {}, so it cannot show that it kept the handout's rules. "
                "The solution must leave the driver's memory and functions alone.",
                counter.name);
            return attempt;
        }
    }
    std::vector<std::string> measurable;
    for (const Build& build : plan_.builds) {
        std::ranges::transform(build.counters, std::back_inserter(measurable), &Counter::name);
    }
    try {
        const harness::JudgeReply reply = judge_.ask({.question = harness::Question::assess,
                                                      .input = order.input,
                                                      .output = attempt.output,
                                                      .counters = counters,
                                                      .measurable = measurable});
        if (reply.outcome != harness::Outcome::fine) {
            attempt.verdict = reply.outcome == harness::Outcome::rule_broken
                                  ? Verdict::rule_broken
                                  : Verdict::wrong_answer;
            attempt.message = excerpt(reply.text);
        }
        attempt.doubts = reply.warnings;
    } catch (const MachineError& error) {
        attempt.verdict = Verdict::grader_error;
        attempt.message = error.what();
    }
    return attempt;
}

bool Workshop::cannot_run(const Build& build, const Launch& launch) {
    const std::scoped_lock lock(mutex_);
    try {
        if (!unable_.contains({build.name, launch})) {
            require_working_harness(builder_, build, launch);
            return false;
        }
    } catch (const MachineError&) {
        require_working_harness(builder_, plan_.main(), {launch.processes});
        unable_.emplace(build.name, launch);
    }
    return true;
}

Report Workshop::blank_report(const Submission& submission) const {
    Report report;
    report.assignment = assignment_.name;
    report.title = assignment_.title;
    report.backend = plan_.backend;
    report.target = assignment_.speed.target;
    report.speed_band = {assignment_.speed.full_at, assignment_.speed.zero_at};
    report.provenance = {.solution = printable(submission.label),
                         .sha256 = submission.sha256(),
                         .seed = "",
                         .strand = std::string(configured::version),
                         .compiler = fmt::to_string(fmt::join(plan_.tools, ", ")),
                         .machine = fmt::to_string(fmt::join(plan_.hardware, ", ")),
                         .isolation = plan_.launcher && !plan_.launcher->is_confined()
                                          ? "none"
                                          : workspace_.sandbox().protection().name(),
                         .accept_without = plan_.accept_without,
                         .version = assignment_.version};
    report.notes = plan_.notes;
    if (!plan_.accept_without.empty()) {
        report.notes.push_back(fmt::format(
            "By `accept_without` in course.toml, marks are given without {} where that cannot run.",
            printable(fmt::to_string(fmt::join(plan_.accept_without, " and ")))));
    }
    return report;
}

Candidate::Candidate(const Workshop& workshop, const std::string& rung, Program program)
    : Candidate(workshop, {rung, {}, {}, true}) {
    std::promise<Program> built;
    programs_[program.build.compiler] = built.get_future();
    built.set_value(std::move(program));
}

std::shared_future<Program> Candidate::start(const Build& build) {
    const std::scoped_lock lock(mutex_);
    if (!programs_.contains(build.compiler)) {
        programs_[build.compiler] =
            start_in_job([this, build] { return workshop_.builder().build(submission_, build); });
    }
    return programs_[build.compiler];
}

Program Candidate::program(const Build& build) {
    Program program = start(build).get();
    program.build = build;
    return program;
}

CaseResult build_failure(const Program& program) {
    constexpr std::size_t bytes_shown = 2500;
    std::string message = excerpt(shorten_paths(program.log), bytes_shown);
    if (!program.remark.empty()) {
        message = fmt::format("{}\n{}", trim(message), program.remark);
    }
    return {.name = program.build.failure_name,
            .stage = build_stage,
            .verdict = program.verdict,
            .message = std::move(message)};
}

CaseSpec spec_for(const Recipe& recipe, std::uint64_t seed) {
    return {.name = recipe.name,
            .settings = recipe.settings,
            .files = recipe.files,
            .seed = seed,
            .workers = recipe.workers,
            .one_rank = recipe.one_rank};
}

}  // namespace strand
